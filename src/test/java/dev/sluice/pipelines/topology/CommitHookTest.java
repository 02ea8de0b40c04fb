package dev.sluice.pipelines.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pins what Streams does with a cache. Should it commit without flushing one, sums would be lost in silence. */
@QuarkusTest
class CommitHookTest extends ServiceTest {
    private static final String HOOK = "hook";
    private static final int RECORDS = 300;

    private final AtomicInteger processed = new AtomicInteger();
    private final Queue<Integer> heldAtCommit = new ConcurrentLinkedQueue<>();
    private final AtomicInteger held = new AtomicInteger();

    /** The commits are those that are asked for, those of the interval, and the last one. */
    @ParameterizedTest
    @CsvSource({"true, 600000", "false, 10", "false, 600000"})
    void runsAfterTheLastRecordOfEveryTransaction(boolean asks, int intervalMillis) {
        String topic = kafka.newTopic(1);
        Topology topology = new Topology()
                .addSource("in", new ByteArrayDeserializer(), new ByteArrayDeserializer(), topic)
                .addProcessor("hold", () -> new Holder(asks), "in")
                .addStateStore(new PlainStoreBuilder(HOOK, false, CommitHook::new), "hold");
        StreamsConfig config = new StreamsConfig(Map.of(
                "bootstrap.servers",
                kafka.address(),
                "application.id",
                topic,
                "processing.guarantee",
                "exactly_once_v2",
                "producer.transaction.timeout.ms",
                900_000,
                "commit.interval.ms",
                intervalMillis));
        kafka.writeValues(topic, Collections.nCopies(RECORDS, "x"));

        try (KafkaStreams streams = new KafkaStreams(topology, config, new Clients())) {
            streams.start();
            await().atMost(Duration.ofMinutes(2)).until(() -> processed.get() == RECORDS);
        }

        assertThat(heldAtCommit).containsOnly(0);
        assertThat(held).hasValue(0);
    }

    private final class Holder extends ContextualProcessor<byte[], byte[], Void, Void> {
        private final boolean asks;

        Holder(boolean asks) {
            this.asks = asks;
        }

        @Override
        public void process(Record<byte[], byte[]> record) {
            context().<CommitHook>getStateStore(HOOK).beforeEachCommit(() -> held.set(0));
            held.incrementAndGet();
            if (processed.incrementAndGet() % 70 == 0 && asks) {
                context().commit();
            }
        }
    }

    private final class Clients extends DefaultKafkaClientSupplier {
        @Override
        public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
            return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()) {
                @Override
                public void commitTransaction() {
                    heldAtCommit.add(held.get());
                    super.commitTransaction();
                }
            };
        }
    }
}
