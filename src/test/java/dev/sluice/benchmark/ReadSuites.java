package dev.sluice.benchmark;

import static dev.sluice.benchmark.Contest.warmed;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.sluice.example.User;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Reads over HTTP, against the peer and a plain consumer. */
final class ReadSuites {
    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final Duration SHORT_WARM_UP = Duration.ofSeconds(2);

    private ReadSuites() {}

    static void everyWay(Bench bench) throws Exception {
        int records = bench.options().scaled(3_000_000);
        try (TopicReads topic = new TopicReads(bench, records);
                Gateway gateway = new Gateway(bench, Map.of());
                Receiver webhook = new Receiver(bench)) {
            URI base = gateway.api().base();
            Contest contest = new Contest(bench.options(), "Reading " + records + " records", "records")
                    .expecting((long) records)
                    .add("Plain KafkaConsumer", warmed(WARM_UP, topic::plainConsumer))
                    .add(
                            "Sluice, cursor, 500 a page",
                            warmed(WARM_UP.multipliedBy(2), () -> topic.cursor(base, "limit=500")))
                    .add("Sluice, cursor", warmed(WARM_UP, () -> topic.cursor(base, "limit=" + TopicReads.PAGE)))
                    .add("Sluice, search that finds nothing", () -> topic.search(gateway.api(), "contains=refund", 0))
                    .add("Sluice, group poll", warmed(WARM_UP, () -> topic.poll(base)))
                    .add("Sluice, live tail", warmed(WARM_UP, () -> topic.tail(base)))
                    .add("Sluice, webhook", warmed(WARM_UP.multipliedBy(4), () -> webhook.receive(records)));
            bench.options()
                    .peer()
                    .ifPresent(peer ->
                            contest.add("Peer, poll", warmed(WARM_UP.multipliedBy(3), () -> topic.peerPoll(peer))));
            contest.run();
        }
    }

    /** Values that go round a list, and the format to read them in. */
    private record Shape(String name, String format, int records, List<byte[]> values) {}

    /** Other sizes and formats than the usual record's. */
    static void shapes(Bench bench) throws Exception {
        List<Shape> shapes = shapes(Corpus.gcide().lines());
        Map<String, String> settings = new HashMap<>(Gateway.javaFormat("shape-java"));
        shapes.forEach(
                shape -> settings.put("sluice.topics.shape-" + shape.format() + ".value-format", shape.format()));
        try (Gateway gateway = new Gateway(bench, settings)) {
            URI base = gateway.api().base();
            for (Shape shape : shapes) {
                int records = bench.options().scaled(shape.records());
                String name = shape.format().equals("auto") ? Kafka.uniqueName("shape") : "shape-" + shape.format();
                try (TopicReads topic = new TopicReads(bench, name, records, shape.values())) {
                    new Contest(bench.options(), "Reading " + shape.name() + " as " + shape.format(), "records")
                            .expecting((long) records)
                            .add("Plain KafkaConsumer", warmed(SHORT_WARM_UP, topic::plainConsumer))
                            .add(
                                    "Sluice, cursor",
                                    warmed(SHORT_WARM_UP, () -> topic.cursor(base, "limit=" + TopicReads.PAGE)))
                            .add("Sluice, group poll", warmed(SHORT_WARM_UP, () -> topic.poll(base)))
                            .add("Sluice, live tail", warmed(SHORT_WARM_UP, () -> topic.tail(base)))
                            .run();
                }
            }
        }
    }

    private static List<Shape> shapes(List<String> lines) throws IOException {
        String text = String.join("\n", lines.subList(0, 200_000));
        IntFunction<List<byte[]>> cut = size -> Splitter.fixedLength(size)
                .splitToStream(text)
                .limit(100_000)
                .map(Kafka::bytes)
                .toList();
        List<byte[]> objects = IntStream.range(0, 100_000)
                .mapToObj(id -> Kafka.bytes(Reply.JSON
                        .createObjectNode()
                        .put("id", id)
                        .put("line", lines.get(id))
                        .toString()))
                .toList();
        List<byte[]> longs =
                new Random(1).longs(100_000).mapToObj(Longs::toByteArray).toList();
        return List.of(
                new Shape("JSON with a line of text", "json", 2_000_000, objects),
                new Shape("10 bytes of text", "auto", 2_000_000, cut.apply(10)),
                new Shape("1 KB of text", "auto", 300_000, cut.apply(1_000)),
                new Shape("50 KB of text", "auto", 6_000, cut.apply(50_000)),
                new Shape("500 KB of text", "auto", 600, cut.apply(500_000)),
                new Shape("100 bytes of text", "string", 2_000_000, cut.apply(100)),
                new Shape("100 bytes", "binary", 2_000_000, cut.apply(100)),
                new Shape("8 bytes", "long", 2_000_000, longs),
                new Shape("a User", "java", 100_000, List.of(serialized(new User(1, "test", LocalDate.EPOCH)))));
    }

    private static byte[] serialized(User user) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(user);
        }
        return bytes.toByteArray();
    }
}
