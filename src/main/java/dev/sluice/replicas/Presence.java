package dev.sluice.replicas;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.EssentialThreads;
import dev.sluice.cluster.InternalNames;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.WakeupException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this replica in a consumer group that reads nothing. Its members are the living replicas: Kafka drops one that
 * stops or falls silent. Start-up does not wait for this, so it needs no broker.
 */
@Singleton
class Presence {
    static final String GROUP = "replicas";

    private static final Logger LOG = Logger.getLogger(Presence.class);
    private static final Pattern NO_TOPIC = Pattern.compile("(?!)");
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    private final ClientSettings clients;
    private final BrokerLimits limits;
    private final EssentialThreads essential;
    private final String group;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private volatile @Nullable Thread thread;
    private volatile @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private volatile Runnable unwatch = () -> {};
    private boolean warned;

    Presence(ClientSettings clients, BrokerLimits limits, InternalNames names, EssentialThreads essential) {
        this.essential = essential;
        this.clients = clients;
        this.limits = limits;
        this.group = names.of(GROUP);
    }

    void announce(Announcement announcement) {
        Thread announcer = new Thread(() -> stay(announcement), "sluice-presence");
        announcer.setDaemon(true);
        thread = announcer;
        announcer.start();
        unwatch = essential.watch(announcer);
    }

    void stop(@Observes ShutdownEvent event) {
        unwatch.run();
        stopping.countDown();
        Optional.ofNullable(consumer).ifPresent(KafkaConsumer::wakeup);
        Optional.ofNullable(thread)
                .ifPresent(announcer -> Uninterruptibles.joinUninterruptibly(announcer, RETRY_AFTER));
    }

    private void stay(Announcement announcement) {
        do {
            try {
                attend(announcement);
            } catch (WakeupException | InterruptException stopped) {
                return;
            } catch (KafkaException | Problem failure) {
                if (!warned) {
                    LOG.warnf("Other replicas cannot find this one until it can join group %s: %s", group, failure);
                }
                warned = true;
            }
        } while (!Uninterruptibles.awaitUninterruptibly(stopping, RETRY_AFTER));
    }

    private void attend(Announcement announcement) {
        Map<String, Object> settings = clients.consumer(GROUP);
        settings.put(ConsumerConfig.CLIENT_ID_CONFIG, announcement.clientId());
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        limits.fitGroupMember(settings);
        KafkaConsumer<byte[], byte[]> member = new KafkaConsumer<>(settings);
        consumer = member;
        try {
            member.subscribe(NO_TOPIC);
            while (stopping.getCount() > 0) {
                member.poll(Duration.ofMillis(500));
            }
        } finally {
            member.close(CloseOptions.timeout(Duration.ofSeconds(1)));
        }
    }
}
