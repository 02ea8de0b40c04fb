package dev.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ThreeBrokers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two replicas on three brokers with Kafka's defaults, under every kind of load, while brokers and replicas are killed
 * and paused in a seeded order. {@code -Dseeds=1,2,3} chooses the runs.
 */
@Tag("long")
class FaultRunIT {
    /** Longer than Kafka takes to give up on a broker, or on a group's member. */
    private static final Duration ABSENCE = Duration.ofSeconds(12);

    private enum Fault {
        KILL,
        PAUSE,
        STOP,
        NONE
    }

    static Stream<Long> seeds() {
        return Splitter.on(',').splitToStream(System.getProperty("seeds", "1")).map(Long::valueOf);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostAndNothingIsCountedTwice(long seed) {
        Random random = new Random(seed);
        List<Fault> ofBrokers = shuffled(random, Fault.KILL, Fault.PAUSE, Fault.STOP);
        List<Fault> ofReplicas =
                shuffled(random, Fault.KILL, Fault.PAUSE, random.nextBoolean() ? Fault.KILL : Fault.NONE);
        int recreation = random.nextInt(ofBrokers.size());
        try (ThreeBrokers cluster = new ThreeBrokers();
                Kafka kafka = new Kafka(cluster.addresses());
                Workload workload = new Workload(kafka, seed)) {
            for (int round = 0; round < ofBrokers.size(); round++) {
                Fault ofReplica = ofReplicas.get(round);
                int replica = random.nextInt(Replicas.COUNT);
                int broker = random.nextInt(3);
                Duration delay = Duration.ofMillis(random.nextInt(10_000));
                System.out.printf(
                        "Seed %d: %s of broker %d, %s of replica %d%n",
                        seed, ofBrokers.get(round), broker, ofReplica, replica);
                CompletableFuture<Void> beside = CompletableFuture.runAsync(
                        () -> strike(workload.replicas, replica, ofReplica),
                        CompletableFuture.delayedExecutor(
                                delay.toMillis(), TimeUnit.MILLISECONDS, task -> new Thread(task).start()));
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(4_000)));
                strike(cluster, broker, ofBrokers.get(round));
                beside.join();
                if (round == recreation) {
                    workload.recreateTopic();
                }
            }

            Map<String, Long> figures = workload.finish();
            System.out.printf("Seed %d: %s%n", seed, figures);
            assertThat(Maps.filterKeys(figures, name -> name.startsWith("wrong")))
                    .allSatisfy((name, count) -> assertThat(count).as(name).isZero());
            assertThat(figures.get("distinct words")).isGreaterThan(Book.WORDS * 9L / 10);
            assertThat(workload.replicas.logs().contains("OutOfMemoryError")).isFalse();
        }
    }

    private static void strike(ThreeBrokers cluster, int broker, Fault fault) {
        switch (fault) {
            case KILL -> cluster.kill(broker);
            case STOP -> cluster.stop(broker);
            default -> cluster.pause(broker);
        }
        if (fault != Fault.STOP) {
            Uninterruptibles.sleepUninterruptibly(ABSENCE);
        }
        if (fault == Fault.PAUSE) {
            cluster.resume(broker);
        }
        cluster.restore();
    }

    private static void strike(Replicas replicas, int replica, Fault fault) {
        if (fault == Fault.KILL) {
            replicas.killAndRestart(replica);
        } else if (fault == Fault.PAUSE) {
            replicas.pause(replica, ABSENCE);
        }
    }

    private static List<Fault> shuffled(Random random, Fault... faults) {
        List<Fault> order = Arrays.asList(faults);
        Collections.shuffle(order, random);
        return order;
    }
}
