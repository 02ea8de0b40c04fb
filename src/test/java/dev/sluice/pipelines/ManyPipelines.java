package dev.sluice.pipelines;

import dev.sluice.testing.Kafka;
import io.quarkus.test.junit.QuarkusTestProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A pipeline for each test. Pipeline {@code x} reads {@code x-in} and writes {@code x-out}, unless it is chained. */
public class ManyPipelines implements QuarkusTestProfile {
    @Override
    public Map<String, String> getConfigOverrides() {
        Map<String, String> settings = new HashMap<>();
        for (String name : List.of("odd", "book", "trend", "expiry", "json", "quoted", "ascii", "prose", "picky")) {
            settings.putAll(Counts.settings(name, "word-count", name + "-in", name + "-out"));
        }
        for (String name : List.of("copy", "strict")) {
            settings.putAll(Counts.settings(name, "pipe", name + "-in", name + "-out"));
        }
        settings.putAll(Counts.settings("restamp", "pipe", "copy-in", "restamp-out"));
        settings.putAll(Counts.settings("split", "line-split", "split-in", "split-out"));
        settings.putAll(Counts.settings("long", "line-split", "long-in", "long-out"));
        settings.putAll(Counts.settings("chained", "word-count", "split-out", "chained-out"));
        settings.putAll(Counts.settings("mirror", "pipe", "chained-out", "mirror-out"));
        """
        streams.threads=1
        pipelines.restamp.timestamps=wall-clock
        pipelines.split.stop-words=um
        pipelines.ascii.tokenizer=ascii
        pipelines.trend.window=5m
        pipelines.trend.partitions=2
        pipelines.expiry.window=1m
        pipelines.expiry.retention=10m
        pipelines.json.field=/post/text
        pipelines.json.stop-words=The,a
        pipelines.prose.stop-words=can’t
        topics."picky-out".key-serializer=dev.sluice.pipelines.PickySerializer
        topics."quoted-in".value-format=json
        topics."quoted-out".key-format=json
        topics."quoted-out".value-format=string
        """.lines().map(line -> line.split("=")).forEach(setting -> settings.put("sluice." + setting[0], setting[1]));
        for (String name : List.of(
                "odd", "prose", "picky", "long", "json", "quoted", "ascii", "copy", "restamp", "strict", "split",
                "chained", "mirror")) {
            settings.put("sluice.pipelines." + name + ".partitions", "1");
        }
        return settings;
    }

    /** The reasons of a pipeline's dead letters. */
    static List<String> deadLetterReasons(Kafka kafka, String pipeline) {
        return deadLetters(kafka, pipeline).stream()
                .map(record -> header(record, "reason"))
                .toList();
    }

    static List<ConsumerRecord<byte[], byte[]>> deadLetters(Kafka kafka, String pipeline) {
        return kafka.read("sluice-dead-letters").stream()
                .filter(record -> header(record, "pipeline").equals(pipeline))
                .toList();
    }

    static String header(ConsumerRecord<byte[], byte[]> deadLetter, String name) {
        return Kafka.text(
                deadLetter.headers().lastHeader("sluice.dead-letter." + name).value());
    }
}
