package dev.sluice.groups;

import static dev.sluice.groups.Client.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.ThreeBrokers;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class BrokerFailuresIT {
    private static final Executor ON_A_THREAD = task -> new Thread(task).start();

    @Test
    void aTruncatedLogIsReadFromWhereItParts() throws IOException {
        BrokerSettings settings = Brokers.clean();
        LocalBroker broker = LocalBroker.start(settings);
        try (Kafka kafka = new Kafka(broker.address());
                PackagedService service = PackagedService.start(
                        Map.of("kafka.bootstrap.servers", settings.address(), "sluice.groups.idle-timeout", "5m"))) {
            String topic = kafka.newTopic(1);
            kafka.writeValues(topic, numbers(0, 2));
            Path segment = segmentOf(settings, topic);
            long kept = Files.size(segment);
            kafka.writeValues(topic, numbers(2, 5));
            Client stays = Client.of(service.api(), "stays", topic);
            Client leaves = Client.of(service.api(), "leaves", topic);
            stays.take(5);
            leaves.take(5);
            leaves.leave();

            broker.kill();
            try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                log.truncate(kept);
            }
            broker = LocalBroker.start(settings);
            try (Kafka afresh = new Kafka(broker.address())) {
                afresh.writeValues(topic, numbers(100, 108));
            }

            for (Client client : List.of(stays, leaves)) {
                await().atMost(Client.PATIENCE).until(() -> client.send().status() == 200);
                assertThat(client.poll()).isEqualTo(numbers(100, 108));
            }
        } finally {
            broker.kill();
        }
    }

    @Test
    void aTokenOutlivesTheGroupsOffsets() {
        LocalBroker broker = LocalBroker.start(Brokers.clean()
                .with(Map.of("offsets.retention.minutes", "1", "offsets.retention.check.interval.ms", "1000")));
        try (Kafka kafka = new Kafka(broker.address());
                PackagedService service = PackagedService.start(
                        Map.of("kafka.bootstrap.servers", broker.address(), "sluice.groups.idle-timeout", "2s"))) {
            String topic = kafka.newTopic(3);
            kafka.writeValues(topic, numbers(0, 10));
            Client client = Client.of(service.api(), "g", topic).with("from", "latest");
            assertThat(client.poll()).isEmpty();
            await().atMost(Duration.ofMinutes(3))
                    .until(() -> Client.committed(kafka, "g").isEmpty());
            kafka.writeValues(topic, List.of("new"));

            assertThat(client.poll()).containsExactly("new");
        } finally {
            broker.kill();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noPollFailsWhenTheCoordinatorIsKilledOrPaused(boolean killed) {
        try (ThreeBrokers brokers = new ThreeBrokers(Map.of("offsets.topic.num.partitions", "3"));
                Kafka kafka = new Kafka(brokers.addresses());
                PackagedService service =
                        PackagedService.start(Map.of("kafka.bootstrap.servers", brokers.addresses()))) {
            String topic = kafka.newReplicatedTopic("t", 6);
            kafka.write(IntStream.range(0, 600)
                    .mapToObj(i -> new ProducerRecord<byte[], byte[]>(topic, i % 6, null, Kafka.bytes("" + i)))
                    .toList());
            Client client = Client.of(service.api(), "g", topic).with("limit", 20);
            Client idle = Client.of(service.api(), "idle", topic).with("from", "latest");
            Set<String> received = new HashSet<>(client.take(40));
            idle.poll();
            int coordinator = Futures.getUnchecked(
                            kafka.admin().describeConsumerGroups(List.of("g")).all())
                    .get("g")
                    .coordinator()
                    .id();

            if (killed) {
                brokers.kill(coordinator);
            } else {
                brokers.pause(coordinator);
            }

            CompletableFuture<List<String>> nothing = CompletableFuture.supplyAsync(idle::poll, ON_A_THREAD);
            CompletableFuture<List<String>> newcomer = CompletableFuture.supplyAsync(
                    () -> Client.of(service.api(), "new", topic).take(600), ON_A_THREAD);
            await().atMost(Duration.ofMinutes(2)).until(() -> {
                received.addAll(client.poll());
                return received.size() == 600;
            });
            assertThat(nothing.join()).isEmpty();
            assertThat(newcomer.join()).containsAll(numbers(0, 600));
            client.leave();
            assertThat(service.api().get("/api/groups/g").ok().get("lag").asInt())
                    .isZero();
        }
    }

    private static Path segmentOf(BrokerSettings settings, String topic) throws IOException {
        try (Stream<Path> files = Files.walk(settings.directory())) {
            return files.filter(file -> file.endsWith(topic + "-0/00000000000000000000.log"))
                    .findAny()
                    .orElseThrow();
        }
    }
}
