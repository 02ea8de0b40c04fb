# Sluice with the starter pipelines and one broker, for this machine alone.
#
# ./mvnw package -DskipTests
# docker compose -f src/main/docker/compose.yml up --build
name: sluice

services:
  sluice:
    build:
      context: ../../..
      dockerfile: src/main/docker/Dockerfile.${SLUICE_IMAGE:-jvm}
    depends_on:
      kafka:
        condition: service_healthy
    ports:
      - 127.0.0.1:8080:8080
    configs:
      - source: sluice
        target: /opt/sluice/config/application.properties
    volumes:
      - state:/var/lib/sluice
    mem_limit: 1g
    stop_grace_period: 60s

  kafka:
    image: apache/kafka:4.1.2
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: /opt/kafka/bin/kafka-cluster.sh cluster-id --bootstrap-server localhost:9092
      interval: 30s
      start_period: 60s
      start_interval: 2s
    volumes:
      - kafka:/var/lib/kafka/data

configs:
  sluice:
    file: compose.properties

volumes:
  state:
  kafka:
