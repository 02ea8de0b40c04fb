package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The upgrade from what release 0.1.0 left in Kafka. Unlike {@link UpgradeIT}, it needs no build of that release. */
class UpgradeFromBytesIT {
    private static final String COPY = """
            {"name":"copy","generation":1,"settings":{"type":"pipe"}}""";
    private static final String COUNT = """
            {"name":"count","generation":1,"settings":{"field":"none","max-word-bytes":"40","partitions":"2",\
            "source":"%s","stop-words":"1 words, sha256 b9776d7ddf459c9a","timestamps":"record",\
            "tokenizer":"unicode","type":"word-count","window":"PT10S"}}""";
    /** Both have had six records. The count found two empty, one late, one with a long word and one dead letter. */
    private static final String COMMIT = """
            AgAAAaLhEdpkAAAAEgAAAAlhZDFhNjQwNWQAAAAAAAAAAQAAAAk2YzM1NDkzYWwAAAAAAAAAAQAAAAlhZDFhNjQwNWUAAAAAAAAA\
            AgAAAAk2YzM1NDkzYW4AAAAAAAAABgAAAAk2YzM1NDkzYXAAAAAAAAAABgAAAAk2YzM1NDkzYWUAAAAAAAAAAgAAAAk2YzM1NDkz\
            YWQAAAAAAAAAAQAAAAk2YzM1NDkzYWcAAAAAAAAAAQAAAAlhZDFhNjQwNXcAAAAAAAAAAQAAAARzZWVuAAAAAAAAAAYAAAAJNmY1\
            YTYwMzRuAAAAAAAAAAYAAAAJYWQxYTY0MDVuAAAAAAAAAAYAAAAJYWQxYTY0MDVwAAAAAAAAAAYAAAAJNmY1YTYwMzRnAAAAAAAA\
            AAEAAAAJNmMzNTQ5M2F0AAABouERtpIAAAAJNmMzNTQ5M2F3AAAAAAAAAAEAAAAJYWQxYTY0MDVnAAAAAAAAAAEAAAAJNmY1YTYw\
            MzRwAAAAAAAAAAY=""";

    @Test
    void aPipeAndAWordCountGoOnFromWhereTheyWere() throws Exception {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress())
                .add("copy", "pipe")
                .add("count", "word-count")
                .set("sluice.streams.threads", "1")
                .set("sluice.pipelines.count.max-word-bytes", "40")
                .set("sluice.pipelines.count.partitions", "2")
                .set("sluice.pipelines.count.stop-words", "The")
                .set("sluice.pipelines.count.window", "10s")) {
            Kafka kafka = deployment.kafka;
            String source = kafka.newTopic(deployment.source(), 1, Map.of());
            kafka.writeValues(source, Lines.numbered("done", 6));
            kafka.writeValues(source, List.of("The earlier and the later"));
            String definitions = kafka.newTopic(deployment.topic("internal-pipelines"), 1, Map.of());
            kafka.writeValues(definitions, List.of(COPY, COUNT.formatted(source)));
            String changelog = kafka.newTopic(
                    deployment.topic("count-1-counts-changelog"), 2, Map.of("cleanup.policy", "compact"));
            kafka.write(List.of(new ProducerRecord<>(changelog, Kafka.bytes("earlier"), Longs.toByteArray(1))));
            kafka.admin()
                    .alterConsumerGroupOffsets(
                            deployment.id, Map.of(new TopicPartition(source, 0), new OffsetAndMetadata(6, COMMIT)))
                    .all()
                    .get();

            Api api = deployment.launch().awaitReady().api();

            Counts counts = new Counts(api, "count");
            counts.awaitExactly(Map.of("earlier", 2L, "and", 1L, "later", 1L));
            JsonNode view = counts.caughtUp();
            assertThat(view.path("processed").asInt()).isEqualTo(7);
            assertThat(view.path("skips"))
                    .isEqualTo(Reply.JSON.valueToTree(
                            Map.of("empty", 2, "deadLetters", 1, "longWords", 1, "late", 1, "missingField", 0)));
            Lines.awaitExactly(kafka, deployment.topic("copy"), List.of("The earlier and the later"));
        }
    }
}
