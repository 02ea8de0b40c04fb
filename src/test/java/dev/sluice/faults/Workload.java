package dev.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Ordering;
import dev.sluice.testing.Api;
import dev.sluice.testing.Endpoint;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RowsApi;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Every way in and out of the service at once, and the comparison of all of it with what Kafka's own client reads. */
final class Workload implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final String ORDERS = "/api/topics/orders/records";
    private static final List<String> CONSUMED = List.of("orders", "churn");

    private final Kafka kafka;
    private final Endpoint webhook = new Endpoint();
    private final Multiset<String> pushed = ConcurrentHashMultiset.create();
    private final Multiset<String> polled = ConcurrentHashMultiset.create();
    private final List<OrderWriter> writers = new ArrayList<>();
    private final Clients writing = new Clients();
    private final Clients polling = new Clients();
    private final Book book = new Book("text");
    /** Written to the topic that keeps being created again. */
    private final List<String> churned = new ArrayList<>();

    private final AtomicInteger badWrites = new AtomicInteger();
    private int churnRounds;
    final Replicas replicas;

    Workload(Kafka kafka, long seed) {
        this.kafka = kafka;
        CONSUMED.forEach(topic -> kafka.newReplicatedTopic(topic, 3));
        webhook.answering(request -> {
                    request.records()
                            .forEach(record -> pushed.add(record.get("value").asText()));
                    return Endpoint.ACCEPT_AND_FORGET;
                })
                .up();
        Map<String, String> settings = new HashMap<>(OrderRows.SETTINGS);
        settings.putAll(Map.of(
                "kafka.bootstrap.servers", kafka.address(),
                "sluice.listener.topics", String.join(",", CONSUMED),
                "sluice.listener.target", webhook.url(),
                "sluice.pipelines.count.type", "word-count",
                "sluice.pipelines.count.source", "text",
                "sluice.pipelines.count.target", "counts",
                "sluice.pipelines.copy.type", "pipe",
                "sluice.pipelines.copy.source", "churn",
                "sluice.pipelines.copy.target", "copies"));
        replicas = new Replicas(settings);
        Random random = new Random(seed);
        Supplier<PackagedService> any = () -> replicas.any(random);
        writers.add(new OrderWriter("sync", ORDERS, false, any));
        writers.add(new OrderWriter("stream", ORDERS, true, any));
        writers.add(new OrderWriter("callback", ORDERS + "?mode=callback", false, any));
        writers.add(new OrderWriter("atomic", ORDERS + "?atomic=true", false, any));
        writers.add(new OrderWriter("async0", ORDERS + "?mode=async", false, () -> replicas.get(0)));
        writers.add(new OrderWriter("async1", ORDERS + "?mode=async", true, () -> replicas.get(1)));
        writers.forEach(writer -> writing.repeat(Duration.ofMillis(150), writer::write));
        writing.repeat(Duration.ofMillis(200), () -> writeBadly(any.get().api()));
        writing.repeat(Duration.ofMillis(250), () -> book.uploadPart(any.get().api()));
        for (int member = 0; member < 2; member++) {
            polling.repeat(Duration.ofMillis(100), new GroupMember(replicas, CONSUMED, polled, seed + member)::poll);
        }
        writeChurn();
    }

    /** A time in microseconds. */
    private void writeBadly(Api api) {
        Clients.unlessCutOff(
                        () -> api.post(ORDERS, "{\"records\":[{\"value\":\"bad 0\",\"timestamp\":1700000000000000}]}"))
                .ifPresent(reply -> {
                    reply.expectProblem(400, "invalid-record", "timestamp");
                    badWrites.incrementAndGet();
                });
    }

    /** Nobody can be given what is deleted first, so this waits for the old records. Each new topic gets more than the last. */
    void recreateTopic() {
        awaitChurn();
        kafka.recreate("churn");
        writeChurn();
    }

    private void writeChurn() {
        List<String> values = IntStream.range(0, 300 * ++churnRounds)
                .mapToObj(number -> "churn" + churnRounds + " " + number)
                .toList();
        kafka.write(values.stream()
                .map(value -> new ProducerRecord<>("churn", Kafka.bytes(value), Kafka.bytes(value)))
                .toList());
        churned.addAll(values);
    }

    private void awaitChurn() {
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(missing(churned, polled))
                    .as("polled from the topic that is created again")
                    .isZero();
            assertThat(missing(churned, pushed)).as("pushed from it").isZero();
            assertThat(missing(churned, new HashSet<>(kafka.readValues("copies"))))
                    .as("piped from it")
                    .isZero();
        });
    }

    /** Stops writing, waits for all that is under way, and gives the figures by name. */
    Map<String, Long> finish() {
        await().atMost(PATIENCE).until(book::isUploaded);
        writing.stop();
        await().atMost(PATIENCE).until(() -> isQuiet("orders") && isQuiet("text"));
        Map<String, Long> figures = new LinkedHashMap<>();
        checkOrders(figures);
        awaitChurn();
        figures.put("re-created topics", churnRounds - 1L);
        figures.put("wrong: piped twice", (long) kafka.readValues("copies").size() - churned.size());
        checkCounts(figures);
        checkRows(figures);
        polling.stop();
        return figures;
    }

    /** No async record is in memory, and no dead replica's transaction hides what follows it. */
    private boolean isQuiet(String topic) {
        try (KafkaConsumer<byte[], byte[]> consumer = kafka.newConsumer(Map.of())) {
            Map<TopicPartition, Long> ends = new HashMap<>(kafka.endOffsets(topic));
            return IntStream.range(0, Replicas.COUNT)
                            .allMatch(index -> replicas.get(index).api().metric("sluice_writes_memory_bytes") == 0)
                    && consumer.endOffsets(ends.keySet()).equals(ends);
        }
    }

    private void checkOrders(Map<String, Long> figures) {
        List<String> orders = kafka.readValues("orders");
        Map<String, List<Integer>> byKey = orders.stream()
                .map(order -> order.split(" "))
                .collect(Collectors.groupingBy(
                        order -> order[0],
                        Collectors.mapping(order -> Integer.valueOf(order[1]), Collectors.toList())));
        figures.put(
                "confirmed writes",
                writers.stream().mapToLong(OrderWriter::confirmed).sum());
        figures.put("bad writes", badWrites.longValue());
        figures.put(
                "wrong: writes refused",
                writers.stream()
                        .flatMap(writer -> writer.refusals().stream())
                        .peek(System.out::println)
                        .count());
        figures.put(
                "wrong: writes lost",
                writers.stream().mapToLong(writer -> writer.lost(byKey)).sum());
        figures.put("wrong: stored twice", (long) orders.size() - new HashSet<>(orders).size());
        figures.put(
                "wrong: keys out of order",
                byKey.values().stream()
                        .filter(numbers -> !Ordering.natural().isOrdered(numbers))
                        .count());
        figures.put("wrong: bad writes stored", (long)
                byKey.getOrDefault("bad", List.of()).size());
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(missing(orders, polled)).as("orders not polled").isZero();
            assertThat(missing(orders, pushed)).as("orders not pushed").isZero();
        });
        figures.put("polled again", (long) polled.size() - polled.elementSet().size());
        figures.put("pushed again", (long) pushed.size() - pushed.elementSet().size());
    }

    private void checkCounts(Map<String, Long> figures) {
        long[] expected = book.countSource(kafka);
        await().atMost(PATIENCE)
                .until(() -> replicas.get(0)
                                        .api()
                                        .get("/api/pipelines/count")
                                        .ok()
                                        .path("lag")
                                        .asInt(-1)
                                == 0
                        && isQuiet("counts"));
        long[] counted = Book.readTarget(kafka, "counts");
        figures.put(
                "distinct words",
                Arrays.stream(expected).filter(count -> count > 0).count());
        figures.put(
                "wrong: counted too low",
                IntStream.range(0, expected.length)
                        .filter(word -> counted[word] < expected[word])
                        .count());
        figures.put(
                "wrong: counted twice",
                IntStream.range(0, expected.length)
                        .filter(word -> counted[word] > expected[word])
                        .count());
        // Every other word occurs once, so a store that counted any of them twice shows it here.
        for (int index = 0; index < Replicas.COUNT; index++) {
            Api api = replicas.get(index).api();
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(api.get("/api/pipelines/count/counts?top=2")
                                    .ok()
                                    .findValuesAsText("count"))
                            .containsExactly(String.valueOf(expected[Book.WORDS]), "1"));
        }
    }

    /** Asks again only where there is no answer, as during a rebalance. */
    private void checkRows(Map<String, Long> figures) {
        OrderRows expected = new OrderRows(kafka.readValues("orders"));
        for (int index = 0; index < Replicas.COUNT; index++) {
            Api api = replicas.get(index).api();
            await().atMost(PATIENCE).untilAsserted(() -> {
                new RowsApi(api, "sums").current();
                assertThat(isQuiet("sums")).isTrue();
                expected.check(api, kafka, figures);
            });
        }
    }

    private static long missing(List<String> wanted, Collection<String> received) {
        return wanted.stream().filter(value -> !received.contains(value)).count();
    }

    @Override
    public void close() {
        writing.abandon();
        polling.abandon();
        replicas.close();
        webhook.close();
    }
}
