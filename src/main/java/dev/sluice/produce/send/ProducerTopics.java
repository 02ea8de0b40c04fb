package dev.sluice.produce.send;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.ProducerParts;
import dev.sluice.cluster.TopicInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Keeps a producer's metadata to the topics in use. A topic is looked up off the sending thread before its first send.
 * An idle one is dropped, because the producer's periodic lookups ask the broker to create what is missing, which on
 * most clusters brings a deleted topic back.
 */
final class ProducerTopics {
    private static final Duration IDLE = Duration.ofSeconds(2);

    private final Producer<byte[], byte[]> producer;
    private final ProducerMetadata metadata;
    private final Executor workers;
    private final Cache<String, Known> known;

    private record Known(Uuid id, CompletableFuture<Void> learnt) {}

    ProducerTopics(Producer<byte[], byte[]> producer, Executor workers) {
        this.producer = producer;
        // The client has no setting that turns creation off, and no call that drops a topic.
        this.metadata = ProducerParts.of(producer).metadata();
        this.workers = workers;
        this.known = Caffeine.newBuilder()
                .expireAfterAccess(IDLE)
                .scheduler(Scheduler.systemScheduler())
                .executor(Runnable::run)
                .<String, Known>evictionListener((topic, entry, cause) -> drop(requireNonNull(topic)))
                .build();
    }

    CompletableFuture<Void> learn(TopicInfo topic) {
        Known entry = known.getIfPresent(topic.name());
        if (entry == null || !isCurrent(entry, topic)) {
            entry = known.asMap()
                    .compute(
                            topic.name(),
                            (name, old) -> old != null && isCurrent(old, topic)
                                    ? old
                                    : new Known(topic.id(), CompletableFuture.runAsync(() -> lookUp(topic), workers)));
        }
        return requireNonNull(entry).learnt();
    }

    void forget(String topic) {
        known.invalidate(topic);
        drop(topic);
    }

    private static boolean isCurrent(Known entry, TopicInfo topic) {
        return entry.id().equals(topic.id()) && !entry.learnt().isCompletedExceptionally();
    }

    /** The producer waits only briefly for metadata, for the sending thread's sake, so this asks again. */
    private void lookUp(TopicInfo topic) {
        Instant deadline = Instant.now().plus(ClientSettings.PATIENCE);
        if (!topic.id().equals(metadata.topicIds().getOrDefault(topic.name(), topic.id()))) {
            metadata.requestUpdate(true);
        }
        while (true) {
            try {
                producer.partitionsFor(topic.name());
                return;
            } catch (TimeoutException notYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw notYet;
                }
            }
        }
    }

    private void drop(String topic) {
        metadata.retainTopic(topic, false, Long.MAX_VALUE);
    }
}
