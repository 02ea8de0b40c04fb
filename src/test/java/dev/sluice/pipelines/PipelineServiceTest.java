package dev.sluice.pipelines;

import static dev.sluice.testing.Kafka.bytes;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.ServiceTest;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;

/** The base of the tests that share {@link ManyPipelines}. */
abstract class PipelineServiceTest extends ServiceTest {
    @BeforeEach
    void awaitPipelines() {
        await().atMost(Counts.PATIENCE)
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> api.get("/q/health/ready").ok());
    }

    /** Waits until the pipeline has processed what was written, and its counts are served. */
    Counts caughtUp(String pipeline) {
        Counts counts = new Counts(api, pipeline);
        counts.caughtUp();
        // A commit reaches the group's offsets and the output topics one after another.
        ListTransactionsOptions committing =
                new ListTransactionsOptions().filterStates(List.of(TransactionState.PREPARE_COMMIT));
        await().atMost(Counts.PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() ->
                        kafka.admin().listTransactions(committing).all().get().isEmpty());
        return counts;
    }

    static ProducerRecord<byte[], byte[]> withoutTimestamp(String topic, String value) {
        return new ProducerRecord<>(topic, bytes(value)) {
            @Override
            public Long timestamp() {
                return -1L;
            }
        };
    }
}
