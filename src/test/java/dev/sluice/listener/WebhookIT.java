package dev.sluice.listener;

import static dev.sluice.listener.Pushes.patiently;
import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Endpoint;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One packaged service with a 256 MB heap, pushing every topic of a broker of its own to one webhook. */
class WebhookIT {
    private static final String GROUP = "app-listener";
    private static final String DEAD_LETTERS = "app-dead-letters";
    private static final Iterator<String> SPARE_TOPICS =
            IntStream.range(0, 20).mapToObj(n -> "t" + n).iterator();

    private static LocalBroker broker;
    private static Kafka kafka;
    private static Endpoint endpoint;
    private static PackagedService service;
    private String topic;

    @BeforeAll
    static void start() {
        broker = LocalBroker.start(Brokers.clean());
        kafka = new Kafka(broker.address());
        IntStream.range(0, 20).forEach(n -> kafka.newTopic("t" + n, 3, Map.of()));
        endpoint = new Endpoint().up();
        service = PackagedService.start(Pushes.settings(
                kafka,
                "app",
                "pattern",
                ".*",
                "concurrency",
                "2",
                "poll-size",
                "32M",
                "max-backoff",
                "200ms",
                "headers.X-Api-Key",
                "secret-header",
                "target",
                endpoint.url().replace("//", "//me:secret%40word@") + "/secret-path?secret-query"));
    }

    @AfterAll
    static void stop() {
        service.close();
        endpoint.close();
        kafka.close();
        broker.kill();
    }

    @BeforeEach
    void reset() {
        topic = SPARE_TOPICS.next();
        endpoint.answering(request -> 204);
    }

    @Test
    void deliversInOrderAndThenCommits() {
        Pushes.writeNumbers(kafka, topic, 3, 0, 20_000);

        Pushes.assertNumbers(endpoint.awaitRecords(topic, 20_000), 3, 20_000);
        patiently().until(() -> Pushes.committed(kafka, GROUP, topic) == 20_000);
        assertThat(Pushes.health(service.api()).at("/data/consumers").asInt()).isEqualTo(2);
        Endpoint.Request request = Iterables.getLast(endpoint.accepted());
        assertThat(request.uri()).hasToString("/secret-path?secret-query");
        assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/json");
        assertThat(request.headers().getFirst("X-Api-Key")).isEqualTo("secret-header");
        assertThat(request.headers().getFirst("Authorization"))
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString(bytes("me:secret@word")));
    }

    @Test
    void noRecordStopsTheChannel() {
        List<Header> cloudEvent = List.of(new RecordHeader("content-type", bytes("application/cloudevents+json")));
        kafka.write(List.of(
                new ProducerRecord<>(topic, 0, null, bytes("{}")),
                new ProducerRecord<>(topic, 0, null, null, bytes("{"), cloudEvent),
                new ProducerRecord<>(
                        topic, 0, null, null, new byte[0], List.of(new RecordHeader("content-type", null))),
                new ProducerRecord<>(topic, 0, bytes("k"), null),
                new ProducerRecord<>(topic, 0, null, new byte[] {-1}),
                new ProducerRecord<>(topic, 0, null, bytes("{\"id\":9007199254740993}"))));

        List<JsonNode> records = endpoint.awaitRecords(topic, 6);
        assertThat(records)
                .extracting(record -> record.get("value").toString())
                .containsExactly("{}", "\"{\"", "\"\"", "null", "\"/w==\"", "{\"id\":9007199254740993}");
        assertThat(records.get(0).get("headers")).isEmpty();
        assertThat(records.get(2).get("headers")).hasToString("[{\"key\":\"content-type\",\"value\":null}]");
        assertThat(records.get(4).get("valueEncoding").asText()).isEqualTo("base64");
    }

    @Test
    void readsEveryCompression() {
        List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
        for (String codec : codecs) {
            try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("compression.type", codec))) {
                producer.send(new ProducerRecord<>(topic, 0, null, bytes(codec)));
            }
        }
        assertThat(endpoint.awaitRecords(topic, 4))
                .map(record -> record.get("value").asText())
                .isEqualTo(codecs);
    }

    @Test
    void skipsAbortedRecordsAndCommitsPastTheMarkers() {
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            Futures.getUnchecked(producer.send(new ProducerRecord<>(topic, 0, null, bytes("aborted"))));
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, bytes("kept")));
            producer.commitTransaction();
        }
        patiently().until(() -> Pushes.committed(kafka, GROUP, topic) == 4);
        assertThat(endpoint.records(topic))
                .map(record -> record.get("value").asText())
                .containsExactly("kept");
    }

    @Test
    void anOutageShowsInHealthAloneAndLosesNothing() {
        endpoint.down();
        Pushes.writeNumbers(kafka, topic, 3, 0, 10_000);
        Pushes.awaitTrouble(service.api(), "takes no connections");
        patiently().until(() -> service.log().contains("keeps trying: The webhook takes no connections"));

        String health = service.api().get("/q/health").expect(503).toString();
        service.api().get("/q/health/ready").ok();
        service.api().get("/q/health/live").ok();
        String metrics = service.api().get("/q/metrics").text();
        assertThat(metrics).contains("sluice_listener_outage_seconds", "sluice_listener_retries_total");
        assertThat(health + metrics + service.log()).doesNotContain("secret-", "secret%", "secret@");
        assertThat(Pushes.committed(kafka, GROUP, topic)).isZero();

        endpoint.up();
        Pushes.assertNumbers(endpoint.awaitRecords(topic, 10_000), 3, 10_000);
        patiently().untilAsserted(() -> service.api().get("/q/health/well").ok());
    }

    @Test
    void aTopicThatIsCreatedAgainIsDeliveredFromItsStart() {
        Pushes.writeNumbers(kafka, topic, 1, 0, 5);
        patiently().until(() -> Pushes.committed(kafka, GROUP, topic) == 5);

        // While a batch is held up the consumer does not fetch, and so does not see the new log while it is still
        // short.
        String heldUp = SPARE_TOPICS.next();
        endpoint.answering(request -> 503);
        Pushes.writeNumbers(kafka, heldUp, 3, 0, 30_000);
        Pushes.awaitTrouble(service.api(), "answered 503");
        kafka.recreate(topic);
        Pushes.writeNumbers(kafka, topic, 1, 100, 108);
        endpoint.answering(request -> 204);

        patiently().until(() -> Pushes.committed(kafka, GROUP, topic) == 8);
        assertThat(endpoint.records(topic))
                .map(record -> record.get("value").asInt())
                .containsExactly(0, 1, 2, 3, 4, 100, 101, 102, 103, 104, 105, 106, 107);
        endpoint.awaitRecords(heldUp, 30_000);
    }

    @Test
    void aWebhookThatRejectsEverythingShowsInHealth() {
        endpoint.answering(request -> 400);
        Pushes.writeNumbers(kafka, topic, 1, 0, 10);
        Pushes.awaitTrouble(service.api(), "rejected all of the last 10 records");
        service.api().get("/q/health/well").expect(503);
        service.api().get("/q/health/ready").ok();

        endpoint.answering(request -> 204);
        Pushes.writeNumbers(kafka, topic, 1, 10, 11);
        patiently().untilAsserted(() -> service.api().get("/q/health/well").ok());
    }

    @Test
    void answersThatAreNotAboutTheRecordsAreRetried() {
        endpoint.answering(request -> 500);
        kafka.writeValues(topic, List.of("0"));
        for (int status : List.of(500, 503, 408, 429, 401, 403, 404, 302)) {
            endpoint.answering(request -> status);
            Pushes.awaitTrouble(service.api(), "answered " + status);
        }
        endpoint.answering(request -> 200);
        assertThat(endpoint.awaitRecords(topic, 1)).hasSize(1);
    }

    @Test
    void waitsAsLongAsRetryAfterSays() {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        endpoint.answering(request -> {
            arrivals.add(System.nanoTime());
            return arrivals.size() == 1 ? 429 : 200;
        });
        kafka.writeValues(topic, List.of("0"));

        endpoint.awaitRecords(topic, 1);
        assertThat(Duration.ofNanos(arrivals.get(1) - arrivals.get(0))).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void aRejectedRecordGoesAloneToTheDeadLetters() {
        endpoint.answering(request -> request.body().contains("poison") ? 422 : 200);
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        IntStream.range(0, 100).forEach(n -> records.add(new ProducerRecord<>(topic, 0, null, bytes("" + n))));
        records.add(
                40,
                new ProducerRecord<>(
                        topic, 0, 7L, bytes("k"), bytes("poison"), List.of(new RecordHeader("h", bytes("v")))));
        kafka.write(records);

        patiently().until(() -> Pushes.committed(kafka, GROUP, topic) == 101);
        Pushes.assertNumbers(endpoint.records(topic), 1, 100);
        ConsumerRecord<byte[], byte[]> letter = Iterables.getOnlyElement(kafka.read(DEAD_LETTERS));
        assertThat(Kafka.text(letter.key()) + "=" + Kafka.text(letter.value())).isEqualTo("k=poison");
        assertThat(Pushes.headers(letter))
                .isEqualTo(Map.of(
                        "h", "v",
                        "sluice.dead-letter.topic", topic,
                        "sluice.dead-letter.partition", "0",
                        "sluice.dead-letter.offset", "40",
                        "sluice.dead-letter.timestamp", "7",
                        "sluice.dead-letter.reason", "The webhook answered 422: No thanks at ***?***"));
        assertThat(service.log()).doesNotContain("poison");
        assertThat(service.api().get("/q/metrics").text())
                .contains("sluice_listener_records_total{outcome=\"dead-lettered\"} 1.0");
    }

    @Test
    void thePatternFindsANewTopicButNoInternalOne() {
        List<String> internal = List.of("app-internal-x", "app-counts-changelog");
        internal.forEach(name -> kafka.writeValues(kafka.newTopic(name, 1, Map.of()), List.of("hidden")));
        String fresh = kafka.newTopic(1);
        kafka.writeValues(fresh, List.of("first"));

        assertThat(endpoint.awaitRecords(fresh, 1).get(0).get("value").asText()).isEqualTo("first");
        assertThat(Futures.getUnchecked(kafka.admin()
                                .describeConsumerGroups(List.of(GROUP))
                                .all())
                        .get(GROUP)
                        .members())
                .flatMap(member -> member.assignment().topicPartitions())
                .map(TopicPartition::topic)
                .doesNotContainAnyElementsOf(internal)
                .doesNotContain(DEAD_LETTERS, "__consumer_offsets");
    }

    @Test
    @Tag("long")
    void aFetchThatUnpacksToMoreThanTheHeapIsDeliveredInParts() {
        List<Long> offsets = new CopyOnWriteArrayList<>();
        byte[] value = bytes("a".repeat(900_000));
        endpoint.answering(request -> 503);
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("compression.type", "zstd"))) {
            for (int i = 0; i < 300; i++) {
                producer.send(
                        new ProducerRecord<>(topic, 0, null, null, value, List.of(new RecordHeader("h", bytes("v")))));
            }
        }
        endpoint.answering(request -> {
            request.records().stream()
                    .filter(record -> record.get("value").asText().length() == value.length)
                    .filter(record -> record.get("headers").size() == 1)
                    .forEach(record -> offsets.add(record.get("offset").asLong()));
            return Endpoint.ACCEPT_AND_FORGET;
        });

        patiently().until(() -> Pushes.committed(kafka, GROUP, topic) == 300);
        assertThat(offsets).isEqualTo(LongStream.range(0, 300).boxed().toList());
    }
}
