package dev.sluice.read;

import com.google.common.collect.Maps;
import dev.sluice.cluster.KafkaProblems;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Asks where logs end, without a consumer. */
@Singleton
record LogEnds(Admin admin) {
    /** Takes some partitions of one topic. */
    CompletableFuture<Map<TopicPartition, Long>> of(List<TopicPartition> partitions, IsolationLevel isolation) {
        var call = admin.listOffsets(
                Maps.toMap(partitions, partition -> OffsetSpec.latest()), new ListOffsetsOptions(isolation));
        return KafkaProblems.later(
                        call.all(), KafkaProblems.topic(partitions.get(0).topic()))
                .thenApply(ends -> Maps.transformValues(ends, end -> end.offset()));
    }
}
