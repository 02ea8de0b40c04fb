package dev.sluice.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes over HTTP, against the peer and a plain producer. */
final class WriteSuites {
    private static final Duration WARM_UP = Duration.ofSeconds(30);
    private static final Duration SHORT_WARM_UP = Duration.ofSeconds(10);
    private static final String V2_JSON = "application/vnd.kafka.json.v2+json";

    private WriteSuites() {}

    static void singleRecords(Bench bench) throws Exception {
        try (Gateway gateway = new Gateway(bench, Map.of());
                Gateway guarded = new Gateway(bench, Gateway.WITH_A_KEY)) {
            postings(bench, gateway, "Writes, 1 record a request, 64 connections", 1, 64)
                    .add(
                            "Sluice, with a key",
                            guarded.contender(guarded.posting("", Gateway.batch(1), 1, 64), WARM_UP, duration(bench)))
                    .run();
        }
    }

    static void batches(Bench bench) throws Exception {
        int lines = bench.options().scaled(5_000_000);
        try (Gateway gateway = new Gateway(bench, Map.of())) {
            postings(bench, gateway, "Writes, 100 records a request, 16 connections; and one upload", 100, 16)
                    .add(
                            "Sluice, NDJSON upload",
                            Contest.warmed(
                                    SHORT_WARM_UP,
                                    () -> upload(
                                            bench,
                                            gateway,
                                            "application/x-ndjson",
                                            "{\"value\":" + Gateway.VALUE + "}",
                                            lines)))
                    .add(
                            "Sluice, text upload",
                            Contest.warmed(
                                    SHORT_WARM_UP, () -> upload(bench, gateway, "text/plain", Gateway.VALUE, lines)))
                    .add(
                            "Plain KafkaProducer",
                            Contest.warmed(SHORT_WARM_UP, () -> plainProducer(bench, gateway, lines)))
                    .run();
        }
    }

    private static Duration duration(Bench bench) {
        return Duration.ofMillis(bench.options().scaled(5_000));
    }

    private static Contest postings(Bench bench, Gateway gateway, String title, int records, int connections) {
        Duration duration = duration(bench);
        byte[] body = Gateway.batch(records);
        Contest contest = new Contest(bench.options(), title, "records")
                .add("Sluice", gateway.contender(gateway.posting("", body, records, connections), WARM_UP, duration));
        bench.options()
                .peer()
                .ifPresent(peer -> contest.add(
                        "Peer",
                        gateway.contender(
                                new Gateway.Posting(
                                        new Api(peer),
                                        Gateway::newName,
                                        "/topics/%s",
                                        V2_JSON,
                                        body,
                                        records,
                                        connections),
                                WARM_UP,
                                duration)));
        return contest;
    }

    private static Contest.Trial upload(Bench bench, Gateway gateway, String contentType, String line, int lines)
            throws IOException {
        String topic = bench.kafka().newTopic(Gateway.PARTITIONS);
        byte[] thousand = Kafka.bytes((line + "\n").repeat(1_000));
        long count = lines / 1_000 * 1_000L;
        Stopwatch clock = Stopwatch.createStarted();
        HttpURLConnection call = (HttpURLConnection) gateway.api()
                .base()
                .resolve("/api/topics/" + topic + "/records")
                .toURL()
                .openConnection();
        call.setRequestProperty("Content-Type", contentType);
        call.setFixedLengthStreamingMode(count / 1_000 * thousand.length);
        call.setDoOutput(true);
        try (OutputStream body = call.getOutputStream()) {
            for (long sent = 0; sent < count; sent += 1_000) {
                body.write(thousand);
            }
        }
        assertThat(call.getResponseCode()).isEqualTo(200);
        return new Contest.Trial(count, clock.elapsed(), gateway.verdict(topic, count, ""));
    }

    private static Contest.Trial plainProducer(Bench bench, Gateway gateway, int records) {
        String topic = bench.kafka().newTopic(Gateway.PARTITIONS);
        Stopwatch clock = Stopwatch.createStarted();
        fill(bench.kafka(), topic, records);
        return new Contest.Trial(records, clock.elapsed(), gateway.verdict(topic, records, ""));
    }

    /** With a tuned plain producer. */
    static void fill(Kafka kafka, String topic, int records) {
        fill(kafka, topic, records, List.of(Kafka.bytes(Gateway.VALUE)));
    }

    static void fill(Kafka kafka, String topic, int records, List<byte[]> values) {
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(
                Map.of("acks", "all", "batch.size", 262_144, "linger.ms", 5, "send.buffer.bytes", -1))) {
            for (int sent = 0; sent < records; sent++) {
                producer.send(new ProducerRecord<>(topic, values.get(sent % values.size())));
            }
        }
    }

    /** Every option of a write, beside the default. */
    static void options(Bench bench) throws Exception {
        Duration duration = Duration.ofMillis(bench.options().scaled(1_000));
        try (Gateway gateway = new Gateway(bench, Gateway.javaFormat("users"))) {
            Contest contest =
                    new Contest(bench.options(), "Writes by option, 100 records a request, 16 connections", "records");
            contest.add(
                    "default", gateway.contender(gateway.posting("", Gateway.batch(100), 100, 16), WARM_UP, duration));
            variants()
                    .forEach((parameters, record) -> contest.add(
                            parameters,
                            gateway.contender(
                                    gateway.posting("?" + parameters, Gateway.batch(100, record), 100, 16),
                                    duration,
                                    duration)));
            byte[] users = Gateway.batch(100, "{\"value\":{\"id\":1,\"name\":\"test\",\"birthDay\":\"1990-02-28\"}}");
            contest.add(
                    "valueFormat=java",
                    gateway.contender(
                            gateway.posting("", users, 100, 16).to("users"), duration.multipliedBy(5), duration));
            List<Map<String, String>> lines = Corpus.gcide().lines().stream()
                    .skip(50_000)
                    .limit(100)
                    .map(line -> Map.of("value", line + "\n"))
                    .toList();
            byte[] text = Reply.JSON.writeValueAsBytes(Map.of("records", lines));
            contest.add(
                    "Lines of text, with escapes",
                    gateway.contender(gateway.posting("", text, 100, 16), duration.multipliedBy(3), duration));
            contest.run();

            Contest sizes = new Contest(bench.options(), "Writes by value size, 16 connections", "records");
            for (int size : List.of(10, 1_000, 50_000, 500_000)) {
                int records = size <= 1_000 ? 100 : 1;
                byte[] body = Gateway.batch(records, "{\"value\":\"" + "x".repeat(size) + "\"}");
                sizes.add(
                        size + " bytes, " + records + " a request",
                        gateway.contender(gateway.posting("", body, records, 16), duration, duration));
            }
            sizes.run();
        }
    }

    private static Map<String, String> variants() {
        String plain = "{\"value\":" + Gateway.VALUE + "}";
        Map<String, String> variants = new LinkedHashMap<>();
        Stream.of("mode=callback", "mode=async", "atomic=true", "valueFormat=json")
                .forEach(option -> variants.put(option, plain));
        variants.put("valueFormat=string", "{\"value\":\"" + "x".repeat(100) + "\"}");
        variants.put("valueFormat=binary", "{\"value\":\"" + Base64.getEncoder().encodeToString(new byte[100]) + "\"}");
        variants.put("valueFormat=long", "{\"value\":1234567}");
        Stream.of("murmur2", "crc32", "hashcode", "modulo", "round-robin")
                .forEach(name ->
                        variants.put("partitioner=" + name, "{\"key\":\"4711\",\"value\":" + Gateway.VALUE + "}"));
        return variants;
    }
}
