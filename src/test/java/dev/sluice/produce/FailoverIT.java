package dev.sluice.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.ThreeBrokers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writes while one broker of three fails. */
@Tag("long")
class FailoverIT {
    private static ThreeBrokers brokers;
    private static Kafka kafka;
    private static PackagedService service;

    @BeforeAll
    static void start() {
        brokers = new ThreeBrokers(Map.of("transaction.state.log.num.partitions", "6"));
        kafka = new Kafka(brokers.addresses());
        service = PackagedService.start(Map.of("kafka.bootstrap.servers", brokers.addresses()));
    }

    @AfterEach
    void restore() {
        brokers.restore();
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
        brokers.close();
    }

    @ParameterizedTest
    @CsvSource({"kill,controller", "pause,controller", "stop,controller", "kill,another", "pause,another"})
    void noWriteIsRefusedRepeatedOrReordered(String failure, String whom) {
        String topic = kafka.newReplicatedTopic(Kafka.uniqueName("failover"), 3);
        int controller = Futures.getUnchecked(
                        kafka.admin().describeMetadataQuorum().quorumInfo())
                .leaderId();
        int node = whom.equals("controller") ? controller : (controller + 1) % 3;
        Set<Integer> readiness = ConcurrentHashMap.newKeySet();
        ScheduledExecutorService probe = Executors.newSingleThreadScheduledExecutor();
        var probing = probe.scheduleWithFixedDelay(
                () -> readiness.add(service.api().get("/q/health/ready").status()), 0, 200, TimeUnit.MILLISECONDS);

        try (Writers writers = new Writers(
                service.api(),
                topic,
                3,
                "mode=sync",
                "mode=callback",
                "mode=async",
                "atomic=true",
                "atomic=true&mode=callback")) {
            writers.awaitRounds(10);
            switch (failure) {
                case "kill" -> brokers.kill(node);
                case "stop" -> brokers.stop(node);
                default -> brokers.pause(node);
            }
            writers.awaitRounds(10);
            if (failure.equals("pause")) {
                brokers.resume(node);
                writers.awaitRounds(10);
            }
            writers.assertAllStored(kafka);
            assertThat(probing.isDone()).isFalse();
        } finally {
            probe.shutdownNow();
        }
        assertThat(readiness).containsExactly(200);
    }

    @Test
    void partitionsWithoutALeaderKeepTheirRecordsAndHoldUpNoOtherTopic() {
        String stalled = Kafka.uniqueName("stalled");
        String other = Kafka.uniqueName("other");
        int partitions = 300;
        Futures.getUnchecked(kafka.admin()
                .createTopics(List.of(
                        new NewTopic(
                                stalled,
                                Maps.toMap(IntStream.range(0, partitions).iterator(), any -> List.of(0))),
                        new NewTopic(other, Map.of(0, List.of(1)))))
                .all());
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> kafka.endOffsets(stalled).size() == partitions);

        brokers.kill(0);
        for (int round = 0; round < 20; round++) {
            service.api()
                    .post(
                            "/api/topics/" + stalled + "/records?mode=async&partitioner=round-robin",
                            "text/plain",
                            ("r" + round + "\n").repeat(partitions))
                    .expect(202);
        }
        try (Writers others = new Writers(service.api(), other, 1, "mode=sync")) {
            service.api()
                    .post("/api/topics/" + stalled + "/records", "text/plain", "unsure")
                    .expectProblem(503, "cluster-unavailable");
            others.awaitRounds(100);
            brokers.restore();
            others.assertAllStored(kafka);
        }

        assertThat(kafka.read(stalled).stream()
                        .collect(Collectors.groupingBy(
                                record -> record.partition(),
                                Collectors.mapping(record -> Kafka.text(record.value()), Collectors.toList())))
                        .values())
                .hasSize(partitions)
                .allSatisfy(values -> assertThat(values)
                        .filteredOn(value -> !value.equals("unsure"))
                        .isEqualTo(IntStream.range(0, 20)
                                .mapToObj(round -> "r" + round)
                                .toList()));
    }
}
