package dev.sluice.replicas;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.problem.Problem;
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

/** Keeps this replica in a consumer group, as a member that reads nothing. A thread of its own does the waiting. */
public final class GroupPresence implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(GroupPresence.class);
    private static final Pattern NO_TOPIC = Pattern.compile("(?!)");
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    private final String group;
    private final String clientId;
    private final ClientSettings clients;
    private final BrokerLimits limits;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread thread = new Thread(this::stay, "sluice-presence");
    private volatile @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private volatile boolean joined;
    private boolean warned;

    public GroupPresence(String group, String clientId, ClientSettings clients, BrokerLimits limits) {
        this.group = group;
        this.clientId = clientId;
        this.clients = clients;
        this.limits = limits;
    }

    public Thread start() {
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public boolean hasJoined() {
        return joined;
    }

    @Override
    public void close() {
        stopping.countDown();
        Optional.ofNullable(consumer).ifPresent(KafkaConsumer::wakeup);
        Uninterruptibles.joinUninterruptibly(thread, RETRY_AFTER);
    }

    private void stay() {
        do {
            try {
                attend();
            } catch (WakeupException | InterruptException stopped) {
                return;
            } catch (KafkaException | Problem failure) {
                if (!warned) {
                    LOG.warnf("This replica cannot join group %s yet, by which others know of it: %s", group, failure);
                }
                warned = true;
            }
        } while (!Uninterruptibles.awaitUninterruptibly(stopping, RETRY_AFTER));
    }

    private void attend() {
        Map<String, Object> settings = clients.consumer("presence");
        settings.put(ConsumerConfig.CLIENT_ID_CONFIG, clientId);
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        limits.fitGroupMember(settings);
        KafkaConsumer<byte[], byte[]> member = new KafkaConsumer<>(settings);
        consumer = member;
        try {
            member.subscribe(NO_TOPIC);
            while (stopping.getCount() > 0) {
                member.poll(Duration.ofMillis(500));
                joined = member.groupMetadata().generationId() > 0;
            }
        } finally {
            joined = false;
            member.close(CloseOptions.timeout(Duration.ofSeconds(1)));
        }
    }
}
