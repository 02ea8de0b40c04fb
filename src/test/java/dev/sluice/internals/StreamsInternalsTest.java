package dev.sluice.internals;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.pipelines.topology.PlainStoreBuilder;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;

/** Pins what {@link CommitMetadata}, {@link Changelog} and {@link RepartitioningTopology} assume of Streams. */
@QuarkusTest
class StreamsInternalsTest extends ServiceTest {
    private final Queue<String> restored = new ConcurrentLinkedQueue<>();
    private final Queue<String> logged = new ConcurrentLinkedQueue<>();

    @Test
    void numbersAndChangesOutliveAnApplicationThatRepartitions() {
        String topic = kafka.newTopic(1);
        TopicPartition source = new TopicPartition(topic, 0);
        kafka.writeValues(topic, List.of("before the start", "a"));
        Futures.getUnchecked(kafka.admin()
                .alterConsumerGroupOffsets(topic, Map.of(source, CommitMetadata.commit(1, Map.of("seen", 40L))))
                .all());

        runUntilLogged(topic, "a");
        kafka.writeValues(topic, List.of("b"));
        runUntilLogged(topic, "b");

        OffsetAndMetadata commit = Futures.getUnchecked(
                        kafka.admin().listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata())
                .get(source);
        assertThat(CommitMetadata.of(commit).get("seen")).isEqualTo(42);
        assertThat(restored).containsExactly("a");
        assertThat(kafka.readValues(topic + "-log-changelog")).containsExactly("a", "b");
        assertThat(kafka.endOffsets(topic + "-shuffle-repartition")).hasSize(3);
    }

    private void runUntilLogged(String topic, String value) {
        RepartitioningTopology topology = new RepartitioningTopology();
        topology.addRepartitionTopic("shuffle-repartition", 3);
        topology.addSource("in", topic)
                .addProcessor("count", Counter::new, "in")
                .addSink("out", "shuffle-repartition", "count")
                .addSource("shuffled", "shuffle-repartition")
                .addProcessor("write", Logger::new, "shuffled")
                .addStateStore(new PlainStoreBuilder("log", Map.of(), Log::new), "write");
        KafkaStreams streams = new KafkaStreams(
                topology,
                new StreamsConfig(Map.of(
                        "bootstrap.servers",
                        kafka.address(),
                        "application.id",
                        topic,
                        "state.dir",
                        Scratch.directory("state").toString(),
                        "default.key.serde",
                        Serdes.StringSerde.class,
                        "default.value.serde",
                        Serdes.StringSerde.class)));
        try {
            streams.start();
            await().atMost(Duration.ofMinutes(1)).until(() -> logged.contains(value));
        } finally {
            streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        }
    }

    private static final class Counter extends ContextualProcessor<String, String, String, String> {
        @Override
        public void process(Record<String, String> record) {
            CommitMetadata metadata = CommitMetadata.ofTask(context());
            metadata.putAll(Map.of("seen", Objects.requireNonNullElse(metadata.get("seen"), 0L) + 1));
            context().forward(record.withKey("key"));
        }
    }

    private final class Logger extends ContextualProcessor<String, String, Void, Void> {
        @Override
        public void process(Record<String, String> record) {
            context().<Log>getStateStore("log").changelog.append(bytes(record.value()), bytes(record.value()));
            logged.add(record.value());
        }
    }

    private final class Log implements StateStore {
        private final String name;
        private Changelog changelog;

        Log(String name) {
            this.name = name;
        }

        @Override
        public void init(StateStoreContext context, StateStore root) {
            changelog = Changelog.register(
                    context, root, changes -> changes.forEach(change -> restored.add(Kafka.text(change.value()))));
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public void close() {}

        @Override
        public boolean persistent() {
            return false;
        }

        @Override
        public boolean isOpen() {
            return true;
        }
    }
}
