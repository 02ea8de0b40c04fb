package dev.sluice.cluster;

import static java.util.Objects.requireNonNull;

import dev.sluice.problem.ErrorCode;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.Uuid;

/** Asks once, and remembers nothing, for what may not exist. Calls block, and throw a problem. */
public final class AdminLookups {
    private AdminLookups() {}

    /** Empty if there is no such topic. */
    public static Optional<Uuid> topicId(Admin admin, String topic) {
        return KafkaProblems.unless(
                        ErrorCode.TOPIC_NOT_FOUND,
                        admin.describeTopics(List.of(topic)).allTopicNames(),
                        KafkaProblems.topic(topic))
                .map(found -> requireNonNull(found.get(topic)).topicId());
    }

    /** None if there is no such group. */
    public static Collection<MemberDescription> members(Admin admin, String group) {
        return KafkaProblems.unless(
                        ErrorCode.GROUP_NOT_FOUND,
                        admin.describeConsumerGroups(List.of(group)).all(),
                        KafkaProblems.group(group))
                .map(groups -> requireNonNull(groups.get(group)).members())
                .orElse(List.of());
    }
}
