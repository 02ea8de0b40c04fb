package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.KafkaProblems;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Asks Kafka where a member's partitions end, before a poll is told that there is nothing new. A consumer by itself
 * cannot tell an empty topic from a fetch that is under way, or from a broker that is down.
 */
final class EndCheck {
    private final Call call;
    private final Set<TopicPartition> partitions;
    private final CompletableFuture<Map<TopicPartition, Long>> ends;
    private final Stopwatch age = Stopwatch.createStarted();

    EndCheck(Logs logs, Call call, Set<TopicPartition> partitions) {
        this.call = call;
        this.partitions = partitions;
        this.ends = logs.requireAll(call.token().subscription().topics())
                .thenCompose(found -> partitions.isEmpty()
                        ? logs.ping().thenApply(answered -> Map.of())
                        : logs.offsets(partitions, OffsetSpec.latest()));
    }

    boolean isFor(Call poll, Set<TopicPartition> assignment) {
        return call.equals(poll) && partitions.equals(assignment);
    }

    /** Throws what Kafka failed with. A reader that is busy skipping aborted records is not waited for without end. */
    boolean allowsEmptyPage(GroupReader reader) {
        return ends.isDone()
                && (reader.hasReached(KafkaProblems.await(ends))
                        || age.elapsed().compareTo(ClientSettings.PATIENCE) > 0);
    }
}
