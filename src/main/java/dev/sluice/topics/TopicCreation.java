package dev.sluice.topics;

import com.google.common.collect.Maps;
import dev.sluice.problem.Parameters;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/** What is absent takes the broker's default. */
public record TopicCreation(
        @Nullable String name,
        @Nullable Integer partitions,
        @Nullable Integer replicationFactor,
        @Nullable Map<String, @Nullable String> configs) {

    NewTopic toNewTopic(String topic) {
        Optional<Integer> count = Optional.ofNullable(partitions).map(TopicChange::checkPartitions);
        Optional<Short> replicas = Optional.ofNullable(replicationFactor)
                .map(factor -> (short) Parameters.number("replicationFactor", factor.toString(), 1, Short.MAX_VALUE));
        return new NewTopic(topic, count, replicas)
                .configs(configs == null ? Map.of() : Maps.filterValues(configs, Objects::nonNull));
    }
}
