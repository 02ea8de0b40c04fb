package dev.sluice.listener;

import com.google.common.base.Stopwatch;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import io.smallrye.reactive.messaging.kafka.impl.ReactiveKafkaConsumer;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;

/**
 * Has a consumer forget its topics, since the connector cannot make a new one. A consumer drops a topic's leader epochs
 * only at a metadata update during which it is not subscribed to it.
 */
final class Resubscriber {
    private static final Logger LOG = Logger.getLogger(Resubscriber.class);
    private static final Pattern NO_TOPIC = Pattern.compile("(?!)");
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final KafkaConsumer<?, ?> consumer;
    private volatile boolean updated;

    Resubscriber(KafkaConsumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    /** Any thread. */
    void metadataUpdated() {
        updated = true;
    }

    /** On the polling thread, between polls. The partitions are revoked as in any rebalance. */
    void resubscribe() {
        Consumer<?, ?> client = consumer.unwrap();
        ConsumerRebalanceListener listener = ((ReactiveKafkaConsumer<?, ?>) consumer).getRebalanceListener();
        Set<String> topics = Set.copyOf(client.subscription());
        try {
            client.unsubscribe();
            awaitUpdate(client);
        } catch (KafkaException failure) {
            LOG.debug("The consumer may still be stuck, which its guard will find again", failure);
        } finally {
            client.unsubscribe();
            if (Boolean.parseBoolean(setting("pattern"))) {
                client.subscribe(Pattern.compile(setting("topic")), listener);
            } else {
                client.subscribe(topics, listener);
            }
        }
    }

    /** A new subscription asks for the update. A poll would join the group, so another call drives the network. */
    private void awaitUpdate(Consumer<?, ?> client) {
        client.subscribe(NO_TOPIC);
        updated = false;
        Stopwatch waited = Stopwatch.createStarted();
        while (!updated && waited.elapsed().compareTo(PATIENCE) < 0) {
            client.listTopics(PATIENCE);
        }
    }

    /** One of {@link Subscription#asChannelAttributes}. */
    private String setting(String name) {
        return String.valueOf(consumer.configuration().get(name));
    }
}
