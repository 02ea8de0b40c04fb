package dev.sluice.internals;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.jboss.logging.Logger;

/**
 * The topics that a producer keeps looking up. A lookup asks the broker to create what is missing, which on most clusters
 * brings a deleted topic back. The client has no setting against that, and no call that drops a topic; even
 * {@code metadata.max.idle.ms} drops one only after a last lookup.
 */
@RegisterForReflection(targets = KafkaProducer.class, methods = false)
public final class ProducerTopics {
    private static final Logger LOG = Logger.getLogger(ProducerTopics.class);
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private ProducerTopics() {}

    /** Ends the lookups until the topic's next record. With a client that has changed, it only warns, once. */
    public static void forget(Producer<?, ?> producer, String topic) {
        try {
            Field metadata = KafkaProducer.class.getDeclaredField("metadata");
            metadata.setAccessible(true);
            ((ProducerMetadata) metadata.get(producer)).retainTopic(topic, false, Long.MAX_VALUE);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError changed) {
            if (!WARNED.getAndSet(true)) {
                LOG.warnf(
                        "This Kafka client cannot be made to forget a topic (%s). Writes are not affected, but brokers"
                                + " with auto.create.topics.enable may create a deleted topic again",
                        changed);
            }
        }
    }
}
