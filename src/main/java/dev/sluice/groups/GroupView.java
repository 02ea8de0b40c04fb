package dev.sluice.groups;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A group, its members and its place in each partition of its topics. Its {@code lag} is the sum of theirs. */
public record GroupView(
        String name,
        @Schema(examples = "stable") String state,
        long lag,
        List<String> topics,
        List<GroupMember> members,
        List<PartitionProgress> partitions) {

    /** A member without partitions is idle. */
    public record GroupMember(String id, String clientId, String host, List<HeldPartition> partitions) {}

    public record HeldPartition(String topic, int partition) {}

    public record PartitionProgress(
            String topic,
            int partition,

            @Schema(description = "Null until the group has committed an offset") @Nullable
            Long committed,

            long end,
            long lag,

            @Schema(description = "The id of the member that holds it") @Nullable
            String member) {}
}
