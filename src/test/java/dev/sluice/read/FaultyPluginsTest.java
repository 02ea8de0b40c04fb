package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/** Users' classes that fail or block on the threads that all reads share. */
@QuarkusTest
@TestProfile(FaultyPluginsTest.Plugins.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultyPluginsTest extends ServiceTest {
    private static final String STUCK = "stuck";
    private static final AtomicBoolean CONSUMER_REFUSED = new AtomicBoolean();
    private static final AtomicBoolean ERROR_DUE = new AtomicBoolean();
    private static final CountDownLatch BLOCKED = new CountDownLatch(1);
    private static final CountDownLatch RELEASED = new CountDownLatch(1);

    public static class Plugins implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(
                    "kafka.metric.reporters",
                    FeedBreaker.class.getName(),
                    "sluice.topics.stuck.value-deserializer",
                    Blocking.class.getName());
        }
    }

    public static class FeedBreaker implements MetricsReporter {
        @Override
        public void configure(Map<String, ?> settings) {
            if (String.valueOf(settings.get("client.id")).startsWith("sluice-tail")
                    && CONSUMER_REFUSED.compareAndSet(false, true)) {
                throw new IllegalStateException("The first consumer cannot be made");
            }
        }

        @Override
        public void metricChange(KafkaMetric metric) {
            if (Thread.currentThread().getName().equals("sluice-feed") && ERROR_DUE.getAndSet(false)) {
                throw new OutOfMemoryError("Thrown by the test");
            }
        }

        @Override
        public void init(List<KafkaMetric> metrics) {}

        @Override
        public void metricRemoval(KafkaMetric metric) {}

        @Override
        public void close() {}
    }

    public static class Blocking implements Deserializer<String> {
        @Override
        public String deserialize(String topic, byte[] data) {
            BLOCKED.countDown();
            Uninterruptibles.awaitUninterruptibly(RELEASED);
            return new String(data, UTF_8);
        }
    }

    @Test
    @Order(1)
    void tailsGoOnWhenTheFeedsConsumerCannotBeMadeAndAfterAnError() throws IOException {
        String topic = kafka.newTopic(1);
        try (EventSource tail = new EventSource(api, records(topic))) {
            await().untilTrue(CONSUMER_REFUSED);
            assertDelivers(tail, topic);

            ERROR_DUE.set(true);
            String another = kafka.newTopic(1);
            try (EventSource newcomer = new EventSource(api, records(another))) {
                assertDelivers(newcomer, another);
            }
            await().untilFalse(ERROR_DUE);

            assertDelivers(tail, topic);
            api.get("/q/health/live").ok();
        }
    }

    @Test
    @Order(2)
    @Timeout(120)
    void aDeserializerThatBlocksHoldsUpOnlyItsTopic() throws Exception {
        String other = kafka.newTopic(1);
        kafka.newTopic(STUCK, 1, Map.of());
        try (EventSource stuck = new EventSource(api, records(STUCK));
                EventSource tail = new EventSource(api, records(other))) {
            assertDelivers(tail, other);
            kafka.writeValues(STUCK, List.of("late"));
            BLOCKED.await();
            List<CompletableFuture<Reply>> reads = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> api.get(records(STUCK)), task -> new Thread(task).start()))
                    .limit(12)
                    .toList();
            await().during(Duration.ofMillis(500)).until(() -> reads.stream().noneMatch(CompletableFuture::isDone));

            assertDelivers(tail, other);
            assertThat(api.get(records(other)).ok().get("records")).hasSize(4);

            RELEASED.countDown();
            assertThat(stuck.values(1)).containsExactly("late");
            reads.forEach(read ->
                    assertThat(read.join().ok().findValuesAsText("value")).containsExactly("late"));
        } finally {
            RELEASED.countDown();
        }
    }

    /** The second record comes after the tail has caught up, so the feed has to tell of it. */
    private void assertDelivers(EventSource tail, String topic) throws IOException {
        for (String value : List.of("one", "two")) {
            kafka.writeValues(topic, List.of(value));
            assertThat(tail.values(1)).containsExactly(value);
        }
    }
}
