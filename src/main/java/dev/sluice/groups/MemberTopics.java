package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.function.Supplier;

/** Works out which topics a member reads. Its calls block, and one thread makes them. */
final class MemberTopics {
    private static final Duration MATCH_EVERY = Duration.ofSeconds(1);

    private final Subscription subscription;
    private final int maxTopics;
    private final OffsetLookup lookup;
    private final Supplier<TopicPattern> pattern;
    private final Stopwatch sinceMatch = Stopwatch.createUnstarted();
    private Set<String> topics = Set.of();

    MemberTopics(Subscription subscription, GroupsConfig config, OffsetLookup lookup) {
        this.subscription = subscription;
        this.maxTopics = config.maxTopics();
        this.lookup = lookup;
        this.pattern = Suppliers.memoize(
                () -> new TopicPattern(requireNonNull(subscription.pattern()), config.maxPatternCost()));
    }

    /** A pattern matches only topics that the caller may read, and no internal ones. */
    Set<String> readBy(Caller caller) {
        if (subscription.pattern() == null) {
            if (topics.isEmpty()) {
                topics = withinLimit(subscription.topics());
            }
        } else if (!sinceMatch.isRunning() || sinceMatch.elapsed().compareTo(MATCH_EVERY) >= 0) {
            topics = withinLimit(Sets.filter(
                    pattern.get().select(lookup.userTopics(!sinceMatch.isRunning())),
                    topic -> caller.may(Permission.READ, topic)));
            sinceMatch.reset().start();
        }
        return topics;
    }

    private Set<String> withinLimit(Collection<String> names) {
        if (names.size() > maxTopics) {
            throw new Problem(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The poll is for " + names.size() + " topics, and sluice.groups.max-topics is " + maxTopics);
        }
        return Set.copyOf(names);
    }
}
