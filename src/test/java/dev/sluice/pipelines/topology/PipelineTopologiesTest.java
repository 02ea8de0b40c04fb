package dev.sluice.pipelines.topology;

import static dev.sluice.testing.Kafka.bytes;
import static dev.sluice.testing.Kafka.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import dev.sluice.pipelines.definition.Configured;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.stateful.SumBudget;
import dev.sluice.pipelines.steps.OutputTopics;
import dev.sluice.pipelines.store.LocalRows;
import dev.sluice.pipelines.store.RowQuery;
import dev.sluice.pipelines.store.StoreMemory;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.DeadLetterHeaders;
import dev.sluice.record.Formats;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each type of pipeline, without a broker. */
class PipelineTopologiesTest {
    private final LocalRows counts = new LocalRows();
    private Pipeline pipeline;
    private TopologyTestDriver driver;

    @TempDir
    Path state;

    @AfterEach
    void close() {
        driver.close();
    }

    @Test
    void aPipeCopiesAndKeepsItsPlace() {
        start("type=pipe");

        write(bytes("a b"), bytes("c"));

        assertThat(written("out")).extracting(record -> text(record.value())).containsExactly("a b", "c");
        assertThat(written("app-word-count-1-offsets-changelog")).last().satisfies(record -> {
            // In users' topics.
            assertThat(text(record.key())).isEqualTo("in/0");
            assertThat(text(record.value()))
                    .isEqualTo(
                            "{\"next\":2,\"topic-high\":0,\"topic-low\":0,\"epoch\":-1,\"processed\":2,\"empty\":0,"
                                    + "\"dead-letters\":0,\"long-words\":0,\"late\":0,\"missed\":0,\"event-time\":0,\"missing-field\":0}");
        });
    }

    @Test
    void aLineSplitWritesWordsAndDeadLetters() {
        start("type=line-split", "stop-words=um");

        write(bytes("To um be"), new byte[] {(byte) 0xff});

        assertThat(written("out")).extracting(record -> text(record.value())).containsExactly("To", "be");
        assertThat(written("app-dead-letters"))
                .singleElement()
                .extracting(record -> DeadLetterHeaders.of(record.headers()))
                .asString()
                .contains("offset=1", "reason=The value is not UTF-8");
    }

    @Test
    void aWordCountShowsItsTotalsOnlyOnceTheyAreCommitted() {
        start("partitions=1");
        RowQuery top = RowQuery.top("", 10, 0, null);

        write(bytes("to be or"), bytes("To be"));

        assertThat(counts.answer(pipeline.generation(), 0, top).orElseThrow().rows())
                .isEmpty();
        assertThat(written("out"))
                .extracting(record -> text(record.key()) + "=" + text(record.value()))
                .containsExactly("be=1", "or=1", "to=1", "be=2", "to=2");
        batches("app-word-count-1-offsets-changelog")
                .forEach(batch -> batch.afterCommit().run());
        assertThat(counts.answer(pipeline.generation(), 0, top).orElseThrow().rows())
                .extracting(row -> row.keyText() + Longs.fromByteArray(row.stored()))
                .containsExactly("be2", "to2", "or1");
    }

    private void start(String... settings) {
        pipeline = Configured.wordCount(settings).pipeline();
        Formats digits = new Formats(BasicFormat.AUTO, BasicFormat.STRING);
        Steps steps = new Steps(pipeline, Formats.AUTO, digits, new OutputTopics(), new SumBudget(() -> 1 << 20));
        Properties config = new Properties();
        config.put("application.id", pipeline.generation().group());
        config.put("state.dir", state.toString());
        driver = new TopologyTestDriver(
                PipelineTopologies.build(steps, counts, new StoreMemory(8 << 20, () -> 1)), config);
    }

    private void write(byte[]... values) {
        for (byte[] value : values) {
            driver.createInputTopic("in", new ByteArraySerializer(), new ByteArraySerializer())
                    .pipeInput(value);
        }
    }

    private List<OutputBatch> batches(String topic) {
        return driver
                .createOutputTopic(topic, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                .readRecordsToList()
                .stream()
                .map(carrier -> OutputBatch.in(carrier.headers()))
                .toList();
    }

    private List<ProducerRecord<byte[], byte[]>> written(String topic) {
        return batches(topic).stream()
                .flatMap(batch -> batch.records().stream())
                .toList();
    }
}
