package dev.sluice.topics;

import com.google.common.base.CharMatcher;
import dev.sluice.problem.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.jspecify.annotations.Nullable;

/** What is absent stays as it is; a null config returns to its default. */
public record TopicChange(
        @Nullable Integer partitions, @Nullable Map<String, @Nullable String> configs) {
    /** Kafka's controller takes at most 10,000 changes in one operation. */
    private static final int MAX_PARTITIONS = 9_999;

    static int checkPartitions(int partitions) {
        return (int) Parameters.number("partitions", String.valueOf(partitions), 1, MAX_PARTITIONS);
    }

    List<AlterConfigOp> configChanges() {
        List<AlterConfigOp> changes = new ArrayList<>();
        if (configs != null) {
            configs.forEach((name, value) -> changes.add(new AlterConfigOp(
                    new ConfigEntry(name, value),
                    value == null ? AlterConfigOp.OpType.DELETE : AlterConfigOp.OpType.SET)));
        }
        return changes;
    }

    boolean showsIn(TopicDetails topic) {
        boolean grown = partitions == null || topic.partitions().size() >= partitions;
        return grown
                && configChanges().stream()
                        .map(AlterConfigOp::configEntry)
                        .allMatch(config -> config.value() == null
                                ? !topic.overrides().contains(config.name())
                                : topic.overrides().contains(config.name())
                                        && sameValue(
                                                config.value(), topic.configs().get(config.name())));
    }

    /** The broker answers with its own spelling of a list or a boolean. */
    private static boolean sameValue(String given, @Nullable String shown) {
        return CharMatcher.whitespace().removeFrom(given).equalsIgnoreCase(shown);
    }
}
