#!/bin/sh
# Runs the Maven release pinned in .mvn/maven-version.properties, and fetches it on first use.
set -eu

project=$(cd "$(dirname "$0")" && pwd)
. "$project/.mvn/maven-version.properties"
releases="${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists"
release="apache-maven-$version"

download() {
  if command -v mvn >/dev/null 2>&1; then
    # An installed Maven knows the user's mirrors and proxies.
    mvn -B -q dependency:copy -DoutputDirectory=. -Dartifact="org.apache.maven:apache-maven:$version:tar.gz:bin" >&2
    return
  fi
  url="https://archive.apache.org/dist/maven/maven-3/$version/binaries/$release-bin.tar.gz"
  if command -v curl >/dev/null 2>&1; then curl -fsSLO "$url"; else wget -q "$url"; fi
}

checksum() {
  if command -v sha512sum >/dev/null 2>&1; then sha512sum "$1"; else shasum -a 512 "$1"; fi | cut -d ' ' -f 1
}

if [ ! -x "$releases/$release/bin/mvn" ]; then
  echo "Fetching Maven $version" >&2
  mkdir -p "$releases"
  scratch=$(mktemp -d "$releases/fetch.XXXXXX")
  (
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    download
    if [ "$(checksum "$release-bin.tar.gz")" != "$sha512" ]; then
      echo "$release-bin.tar.gz does not have the pinned SHA-512" >&2
      exit 1
    fi
    tar -xzf "$release-bin.tar.gz"
    mv "$release" "$releases/"
  )
fi

exec "$releases/$release/bin/mvn" "$@"
