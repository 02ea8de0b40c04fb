package dev.sluice.produce.send;

import static org.apache.kafka.clients.producer.ProducerConfig.ACKS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.MAX_BLOCK_MS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION;
import static org.apache.kafka.clients.producer.ProducerConfig.RETRIES_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.TRANSACTIONAL_ID_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.TRANSACTION_TIMEOUT_CONFIG;

import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.produce.WriteConfig;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTransactionsOptions;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;

/**
 * Opens transactional producers. Each has a random transactional id, so replicas never fence each other; the broker
 * aborts what a dead replica left open when the transaction times out. Calls may block.
 */
@Singleton
final class TransactionalProducers {
    /** No broker is set to forget a transactional id as soon as this. */
    private static final Duration SURELY_KNOWN = Duration.ofSeconds(1);

    private static final int MOST_IDEMPOTENT_REQUESTS = 5;
    private static final int CHECK_MILLIS = 1_000;
    private static final int BATCHES_PER_PARTITION = 3;
    /** A network thread keeps a direct buffer as large as the largest record that it has sent. */
    private static final int LARGEST_RECORD_KEPT = 1 << 20;

    private final Producers producers;
    private final InternalNames names;
    private final BrokerLimits limits;
    private final Admin admin;
    private final long bufferBytes;

    record Handle(String id, int batchSize, Dispatcher dispatcher) {
        boolean isWorthKeeping() {
            return dispatcher.largestRecord() <= LARGEST_RECORD_KEPT;
        }

        void close() {
            var unused = dispatcher.run(producer -> producer.close(Duration.ZERO));
            dispatcher.stop();
        }
    }

    TransactionalProducers(
            Producers producers,
            InternalNames names,
            BrokerLimits limits,
            Admin admin,
            ProducerMemory memory,
            WriteConfig config) {
        this.producers = producers;
        this.names = names;
        this.limits = limits;
        this.admin = admin;
        this.bufferBytes = memory.transactions() / Math.max(1, config.writes().maxTransactions());
    }

    /** The largest that lets all of the topic's partitions be busy, of a few sizes so that producers can be reused. */
    int batchSizeFor(TopicInfo topic) {
        int size = ProducerMemory.SMALLEST_BATCH;
        while (4L * size * BATCHES_PER_PARTITION * topic.partitions() <= bufferBytes) {
            size *= 4;
        }
        return Math.min(size, producers.batchSize());
    }

    Handle open(int batchSize) {
        return open(names.of("write-" + Uuid.randomUuid()), batchSize);
    }

    /** Under the same id, so that the brokers have no more of them to remember. */
    Handle reopen(Handle old) {
        old.close();
        return open(old.id(), old.batchSize());
    }

    private Handle open(String id, int batchSize) {
        ProducerConfig channel = producers.config();
        // A transaction needs idempotence, whatever the channel does without.
        Map<String, Object> transactional = Map.of(
                TRANSACTIONAL_ID_CONFIG, id,
                TRANSACTION_TIMEOUT_CONFIG, limits.transactionTimeoutMillis(channel.getInt(TRANSACTION_TIMEOUT_CONFIG)),
                ACKS_CONFIG, "all",
                ENABLE_IDEMPOTENCE_CONFIG, true,
                RETRIES_CONFIG, Math.max(1, channel.getInt(RETRIES_CONFIG)),
                MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION,
                        Math.min(MOST_IDEMPOTENT_REQUESTS, channel.getInt(MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION)),
                MAX_BLOCK_MS_CONFIG,
                        Math.max(ClusterWatch.FAILOVER_TIME.toMillis(), channel.getLong(MAX_BLOCK_MS_CONFIG)));
        return new Handle(id, batchSize, producers.openTransactional(batchSize, bufferBytes, transactional));
    }

    /** False unless the brokers still know the id. They forget an idle one, and then fail its next transaction. */
    boolean isKnown(Handle producer, Duration idleFor) {
        return idleFor.compareTo(SURELY_KNOWN) < 0
                || KafkaProblems.ifGiven(admin.describeTransactions(
                                        List.of(producer.id()),
                                        new DescribeTransactionsOptions().timeoutMs(CHECK_MILLIS))
                                .all())
                        .isPresent();
    }
}
