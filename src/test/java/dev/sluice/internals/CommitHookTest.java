package dev.sluice.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.pipelines.topology.PlainStoreBuilder;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Scratch;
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
        String released = kafka.newTopic(1);
        Topology topology = new Topology()
                .addSource("in", new ByteArrayDeserializer(), new ByteArrayDeserializer(), topic)
                .addProcessor("hold", () -> new Holder(asks), "in")
                .addStateStore(new PlainStoreBuilder(HOOK, null, CommitHook::new), "hold")
                .addSink("out", released, new ByteArraySerializer(), new ByteArraySerializer(), "hold");
        StreamsConfig config = new StreamsConfig(Map.of(
                "bootstrap.servers",
                kafka.address(),
                "application.id",
                topic,
                "processing.guarantee",
                "exactly_once_v2",
                "producer.transaction.timeout.ms",
                900_000,
                "state.dir",
                Scratch.directory("state").toString(),
                "commit.interval.ms",
                intervalMillis));
        kafka.writeValues(topic, Collections.nCopies(RECORDS, "x"));

        try (KafkaStreams streams = new KafkaStreams(topology, config, new Clients())) {
            streams.start();
            await().atMost(Duration.ofMinutes(2)).until(() -> processed.get() == RECORDS);
        }

        assertThat(heldAtCommit).containsOnly(0);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(kafka.readValues(released).stream()
                                .mapToInt(Integer::parseInt)
                                .sum())
                        .isEqualTo(RECORDS));
    }

    private final class Holder extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
        private final boolean asks;

        Holder(boolean asks) {
            this.asks = asks;
        }

        @Override
        public void process(Record<byte[], byte[]> record) {
            context()
                    .<CommitHook>getStateStore(HOOK)
                    .beforeEachCommit(
                            context(),
                            () -> context()
                                    .forward(new Record<>(null, Kafka.bytes(String.valueOf(held.getAndSet(0))), 0)));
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
