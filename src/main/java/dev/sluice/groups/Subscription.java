package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a member reads: the listed topics, sorted, or else those that match the pattern. */
record Subscription(List<String> topics, @Nullable String pattern) {

    static Subscription of(@Nullable List<@Nullable String> topics, @Nullable String pattern) {
        boolean lists = topics != null && !topics.isEmpty();
        if (lists == !Strings.isNullOrEmpty(pattern)) {
            throw Problem.invalidRequest("A poll needs either \"topics\" or \"pattern\"" + (lists ? ", not both" : ""));
        }
        return lists
                ? new Subscription(topicNames(requireNonNull(topics)), null)
                : new Subscription(List.of(), pattern);
    }

    /** Under which its members' memory is counted. */
    String accountName() {
        return pattern == null ? topics.get(0) : pattern;
    }

    static List<String> topicNames(List<@Nullable String> given) {
        return given.stream()
                .map(name -> TopicInfo.checkName(Strings.nullToEmpty(name)))
                .distinct()
                .sorted()
                .toList();
    }
}
