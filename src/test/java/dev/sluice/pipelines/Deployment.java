package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.PlainWords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The settings of a packaged service whose pipelines all read one topic. Its names are its own on any cluster. */
final class Deployment implements AutoCloseable {
    final String id = Kafka.uniqueName("app");
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> written = new ArrayList<>();
    private final List<PackagedService> launched = new ArrayList<>();
    private final Random random = new Random(11);
    final Kafka kafka;

    Deployment(String brokers) {
        kafka = new Kafka(brokers);
        set("kafka.bootstrap.servers", brokers);
        set("sluice.application-id", id);
        set("kafka-streams.session.timeout.ms", "6000");
    }

    String topic(String suffix) {
        return id + "-" + suffix;
    }

    /** Of the pipeline's first generation. */
    String group(String pipeline) {
        return id + "-" + pipeline + "-1";
    }

    String source() {
        return topic("in");
    }

    /** Its target is {@code topic(name)}. */
    Deployment add(String name, String type) {
        settings.putAll(Counts.settings(name, type, source(), topic(name)));
        return this;
    }

    Deployment set(String name, String value) {
        settings.put(name, value);
        return this;
    }

    Map<String, String> settings() {
        return settings;
    }

    /** Does not wait. */
    PackagedService launch() {
        return own(PackagedService.launch(PackagedService.QUICK_JVM, settings));
    }

    /** Ends the service when the test does. */
    PackagedService own(PackagedService service) {
        launched.add(service);
        return service;
    }

    /** Writes lines that all differ, every other one with a key, and made of 900 words at most. */
    synchronized void write(int lines) {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int line = 0; line < lines; line++) {
            String marks =
                    Integer.toBinaryString(written.size()).replace('0', '-').replace('1', '+');
            String text = random.ints(6, 1, 900)
                    .mapToObj(bound -> "w" + random.nextInt(bound))
                    .collect(Collectors.joining(" ", "The ", " " + marks));
            written.add(text);
            records.add(
                    new ProducerRecord<>(source(), line % 2 == 0 ? null : Kafka.bytes("k" + line), Kafka.bytes(text)));
        }
        kafka.write(records);
    }

    synchronized List<String> written() {
        return List.copyOf(written);
    }

    /** Waits until queries give the independent count, and checks that the target does too. */
    void assertExactCounts(PackagedService service, String pipeline) {
        Map<String, Long> expected = PlainWords.count(written());
        Counts counts = new Counts(service.api(), pipeline);
        counts.caughtUp();
        counts.awaitExactly(expected);
        await().atMost(Counts.PATIENCE)
                .untilAsserted(
                        () -> assertThat(Counts.inTopic(kafka, topic(pipeline))).isEqualTo(expected));
    }

    void assertEachRecordOnce(PackagedService service, String pipe) {
        new Counts(service.api(), pipe).caughtUp();
        List<String> expected = written().stream().sorted().toList();
        await().atMost(Counts.PATIENCE)
                .until(() -> kafka.readValues(topic(pipe)).size() >= expected.size());
        List<String> copies = kafka.readValues(topic(pipe)).stream().sorted().toList();
        assertThat(copies.size()).isEqualTo(expected.size());
        assertThat(copies.equals(expected)).isTrue();
    }

    @Override
    public void close() {
        launched.forEach(PackagedService::close);
        kafka.close();
    }
}
