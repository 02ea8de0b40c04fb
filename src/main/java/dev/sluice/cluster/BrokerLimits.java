package dev.sluice.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import dev.sluice.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Fits Sluice's timeouts to what the brokers allow. Each limit is read from a broker's configs or, where ACLs hide them,
 * found by trying. The first call for each blocks, and throws a problem while the cluster is out of reach.
 */
@Singleton
public class BrokerLimits {
    /** The least that brokers allow by default. */
    private static final int QUICK_SESSION_MILLIS = 6_000;

    private static final int HEARTBEAT_MILLIS = 500;
    private static final String SUBJECT = "the brokers' limits";

    private final Admin admin;
    private final ClientSettings clients;
    private final InternalNames names;
    private final Supplier<Integer> shortestSession = Suppliers.memoize(this::findShortestSession);
    private final Supplier<Integer> longestTransaction = Suppliers.memoize(this::findLongestTransaction);

    BrokerLimits(Admin admin, ClientSettings clients, InternalNames names) {
        this.admin = admin;
        this.clients = clients;
        this.names = names;
    }

    /** Has Kafka notice the death of this group member as soon as it will. A longer timeout that is set stands. */
    public void fitGroupMember(Map<String, Object> consumerSettings) {
        int given = Integer.parseInt(consumerSettings
                .getOrDefault(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, QUICK_SESSION_MILLIS)
                .toString());
        join(consumerSettings, Math.max(given, shortestSession.get()));
    }

    /** Only the classic protocol lets a client choose its session timeout. */
    private static void join(Map<String, Object> consumerSettings, int sessionMillis) {
        consumerSettings.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        consumerSettings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, sessionMillis);
        consumerSettings.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, HEARTBEAT_MILLIS);
    }

    public int transactionTimeoutMillis(int wanted) {
        return Math.min(wanted, longestTransaction.get());
    }

    private int findShortestSession() {
        return config("group.min.session.timeout.ms")
                .orElseGet(
                        () -> firstAllowed(this::allowsSession, QUICK_SESSION_MILLIS, 10_000, 20_000, 45_000, 120_000));
    }

    private int findLongestTransaction() {
        return config("transaction.max.timeout.ms")
                .orElseGet(() -> firstAllowed(this::allowsTransaction, 900_000, 60_000, 30_000, 15_000, 5_000));
    }

    private Optional<Integer> config(String name) {
        ConfigResource broker = new ConfigResource(
                ConfigResource.Type.BROKER,
                KafkaProblems.await(admin.describeCluster().nodes(), SUBJECT)
                        .iterator()
                        .next()
                        .idString());
        return KafkaProblems.unless(
                        ErrorCode.BROKER_REFUSED,
                        admin.describeConfigs(List.of(broker)).all(),
                        SUBJECT)
                .map(configs -> requireNonNull(configs.get(broker)).get(name))
                .map(ConfigEntry::value)
                .map(Ints::tryParse);
    }

    /** The last one is not tried. */
    private static int firstAllowed(IntPredicate allowed, int... millis) {
        try {
            return IntStream.of(millis)
                    .limit(millis.length - 1L)
                    .filter(allowed)
                    .findFirst()
                    .orElse(millis[millis.length - 1]);
        } catch (KafkaException failure) {
            throw KafkaProblems.of(failure, SUBJECT);
        }
    }

    private boolean allowsSession(int millis) {
        Map<String, Object> settings = clients.consumer("probe");
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, names.of("probe-" + Uuid.randomUuid()));
        join(settings, millis);
        try (KafkaConsumer<byte[], byte[]> member = new KafkaConsumer<>(settings)) {
            member.subscribe(Pattern.compile("(?!)"));
            long deadline = System.nanoTime() + ClusterWatch.FAILOVER_TIME.toNanos();
            // The coordinator hands out an id once it has accepted the timeout.
            while (member.groupMetadata().memberId().isEmpty()) {
                if (System.nanoTime() - deadline > 0) {
                    throw new TimeoutException();
                }
                member.poll(Duration.ofMillis(20));
            }
            return true;
        } catch (KafkaException failure) {
            return rethrowUnless(failure, Errors.INVALID_SESSION_TIMEOUT);
        }
    }

    private boolean allowsTransaction(int millis) {
        Map<String, Object> settings = clients.common("probe");
        settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, names.of("probe-" + Uuid.randomUuid()));
        settings.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, millis);
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, ClusterWatch.FAILOVER_TIME.toMillis());
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.initTransactions();
            return true;
        } catch (KafkaException failure) {
            return rethrowUnless(failure, Errors.INVALID_TRANSACTION_TIMEOUT);
        }
    }

    /** The clients report these two refusals by their text alone. */
    private static boolean rethrowUnless(KafkaException failure, Errors refusal) {
        if (!String.valueOf(Throwables.getRootCause(failure).getMessage()).contains(refusal.message())) {
            throw failure;
        }
        return false;
    }
}
