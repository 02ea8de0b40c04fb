name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    # Debian, because Ubuntu has Chromium only as a snap.
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git procps
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        kind: [jvm, native]
    env:
      SLUICE_IMAGE: ${{ matrix.kind }}
      COMPOSE_FILE: src/main/docker/compose.yml
    steps:
      - uses: actions/checkout@v4
      - if: matrix.kind == 'native'
        uses: graalvm/setup-graalvm@v1
        with:
          distribution: graalvm-community
          java-version: 25
          set-java-home: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - if: matrix.kind == 'jvm'
        run: ./mvnw -B --no-transfer-progress package -DskipTests
      - if: matrix.kind == 'native'
        name: Build the executable and run the black-box tests on it
        run: ./mvnw -B --no-transfer-progress verify -Dnative
      - run: docker compose up --build --detach
      - name: Count words in the container
        run: .ci/count-words localhost:8080
      - if: failure()
        run: docker compose logs
