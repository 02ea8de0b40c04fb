package dev.sluice.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Clients that keep writing numbered records to every partition of a topic, one for each query string. */
final class Writers implements AutoCloseable {
    private static final Duration LONG = Duration.ofMinutes(2);

    private final Api api;
    private final String topic;
    private final int partitions;
    private final Map<String, Integer> rounds = new ConcurrentHashMap<>();
    private final Queue<String> refusals = new ConcurrentLinkedQueue<>();
    private final List<CompletableFuture<Void>> clients = new ArrayList<>();
    private volatile boolean stopped;

    Writers(Api api, String topic, int partitions, String... queries) {
        this.api = api;
        this.topic = topic;
        this.partitions = partitions;
        for (String query : queries) {
            rounds.put(query, 0);
            clients.add(CompletableFuture.runAsync(() -> write(query), task -> new Thread(task).start()));
        }
    }

    private void write(String query) {
        for (int round = 0; !stopped; round++) {
            String value = String.valueOf(round);
            Reply reply = api.post(
                    "/api/topics/" + topic + "/records?" + query,
                    Map.of(
                            "records",
                            IntStream.range(0, partitions)
                                    .mapToObj(partition ->
                                            Map.of("key", query + " " + value, "value", value, "partition", partition))
                                    .toList()));
            if (reply.status() > 202 || reply.text().contains("error")) {
                refusals.add(query + ": " + reply.text());
            }
            rounds.put(query, round + 1);
            if (reply.status() == 202) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
            }
        }
    }

    /** Waits until each client has had so many more answers. */
    void awaitRounds(int more) {
        Map<String, Integer> before = Map.copyOf(rounds);
        await().atMost(LONG)
                .until(() -> before.keySet().stream().allMatch(query -> rounds.get(query) >= before.get(query) + more));
    }

    /** Stops them. None was refused, and each partition has all that each wrote, once and in order. */
    void assertAllStored(Kafka kafka) {
        close();
        assertThat(refusals.stream().limit(5))
                .as("%d refusals", refusals.size())
                .isEmpty();
        await().atMost(LONG).until(() -> api.metric("sluice_writes_memory_bytes") == 0);
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            List<ConsumerRecord<byte[], byte[]>> stored = kafka.read(topic);
            rounds.forEach((query, count) -> assertThat(stored.stream()
                            .filter(record -> record.key() != null
                                    && Kafka.text(record.key()).startsWith(query + " "))
                            .collect(Collectors.groupingBy(
                                    ConsumerRecord::partition,
                                    Collectors.mapping(record -> Kafka.text(record.value()), Collectors.toList())))
                            .values())
                    .hasSize(partitions)
                    .allSatisfy(values -> assertThat(IntStream.range(0, Math.max(count, values.size()))
                                    .filter(at -> at >= Math.min(count, values.size())
                                            || !values.get(at).equals(String.valueOf(at)))
                                    .findFirst())
                            .as("The first wrong place of %s, with %d stored of %d", query, values.size(), count)
                            .isEmpty()));
        });
    }

    @Override
    public void close() {
        stopped = true;
        clients.forEach(CompletableFuture::join);
    }
}
