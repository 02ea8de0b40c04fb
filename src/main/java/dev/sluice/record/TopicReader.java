package dev.sluice.record;

import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads for other features, within the memory and limits of all reads. It checks no grants, and does not block. */
public interface TopicReader {
    /**
     * Answers a call that has the parameters of a read with a page of dead letters. Runs on the call's event loop.
     *
     * @param source the topic whose formats they have
     * @param wanted is shown each one's {@link DeadLetterHeaders}
     */
    CompletionStage<Void> sendDeadLetters(
            RoutingContext call, String topic, String source, Predicate<Map<String, String>> wanted);

    /** The records with the latest timestamps among each partition's last ones, oldest first. Fewer if they are large. */
    CompletableFuture<List<ConsumerRecord<byte[], byte[]>>> newest(String topic, int records);
}
