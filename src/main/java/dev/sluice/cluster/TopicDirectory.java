package dev.sluice.cluster;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Looks topics up without blocking and without creating them. A topic that was found is remembered briefly; a missing
 * one is not, so it is usable the moment it exists. A lookup waits out a failover, but not an outage. What was known before is no stand-in meanwhile: a write to a deleted topic can create it again. Futures fail with a {@link Problem}.
 */
@Singleton
public class TopicDirectory {
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);
    private static final Executor A_SECOND_LATER =
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

    private final Admin admin;
    private final ClusterWatch cluster;
    private final Cache<String, CompletableFuture<TopicInfo>> known = Caffeine.newBuilder()
            .expireAfterWrite(FRESH_FOR)
            .maximumSize(10_000)
            .executor(Runnable::run)
            .build();

    TopicDirectory(Admin admin, ClusterWatch cluster) {
        this.cluster = cluster;
        this.admin = admin;
    }

    public CompletableFuture<TopicInfo> find(String topic) {
        CompletableFuture<TopicInfo> found = known.get(topic, this::describe);
        return found.isCompletedExceptionally() ? findAfresh(topic) : found;
    }

    private CompletableFuture<TopicInfo> findAfresh(String topic) {
        forget(topic);
        return known.get(topic, this::describe);
    }

    /** Blocks. */
    public TopicInfo require(String topic) {
        return KafkaProblems.await(find(topic));
    }

    /** Blocks, and asks the cluster whatever is remembered. */
    public TopicInfo requireAfresh(String topic) {
        return KafkaProblems.await(describe(topic));
    }

    /** As {@link #requireAfresh}, but fails where the topic's configs cannot be had. */
    public TopicInfo requireWithConfigs(String topic) {
        return KafkaProblems.await(throughFailover(topic, () -> describe(topic, configsOf(topic))));
    }

    public void forget(String topic) {
        known.invalidate(topic);
    }

    /** Where ACLs allow writing but not describing configs, there are none; the broker then enforces them alone. */
    private CompletableFuture<TopicInfo> describe(String topic) {
        return throughFailover(
                topic,
                () -> describe(topic, configsOf(topic).exceptionally(failure -> {
                    if (mayPass(failure)) {
                        throw ProblemResponse.problemOf(failure);
                    }
                    return Map.of();
                })));
    }

    private CompletableFuture<TopicInfo> throughFailover(String topic, Supplier<CompletableFuture<TopicInfo>> lookup) {
        CompletableFuture<TopicInfo> outcome = new CompletableFuture<>();
        ask(topic, lookup, outcome, ClusterWatch.FAILOVER_TIME.toSeconds());
        return outcome;
    }

    /** Asks again each second, without waiting for a question that may have gone to a broker that hangs. */
    private void ask(
            String topic,
            Supplier<CompletableFuture<TopicInfo>> lookup,
            CompletableFuture<TopicInfo> outcome,
            long secondsLeft) {
        var unused = lookup.get().whenComplete((found, failure) -> {
            if (failure == null) {
                outcome.complete(found);
            } else if (!mayPass(failure)) {
                outcome.completeExceptionally(ProblemResponse.problemOf(failure));
            }
        });
        A_SECOND_LATER.execute(() -> {
            if (outcome.isDone()) {
                return;
            }
            if (secondsLeft > 0 && cluster.outage().isEmpty()) {
                ask(topic, lookup, outcome, secondsLeft - 1);
            } else {
                outcome.completeExceptionally(KafkaProblems.of(new TimeoutException(), KafkaProblems.topic(topic)));
            }
        });
    }

    private static boolean mayPass(Throwable failure) {
        Problem problem = ProblemResponse.problemOf(failure);
        return problem.code() == ErrorCode.CLUSTER_UNAVAILABLE && problem.getCause() instanceof RetriableException;
    }

    private CompletableFuture<TopicInfo> describe(String topic, CompletableFuture<Map<String, String>> configs) {
        return KafkaProblems.later(admin.describeTopics(List.of(topic)).allTopicNames(), KafkaProblems.topic(topic))
                .thenApply(descriptions -> requireNonNull(descriptions.get(topic)))
                .thenCompose(description -> configs.thenApply(values -> TopicInfo.of(description, values)));
    }

    private CompletableFuture<Map<String, String>> configsOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, TopicInfo.checkName(topic));
        return KafkaProblems.later(
                        admin.describeConfigs(List.of(resource)).all(), "the configs of " + KafkaProblems.topic(topic))
                .thenApply(configs -> requireNonNull(configs.get(resource)).entries().stream()
                        .filter(entry -> entry.value() != null)
                        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)));
    }
}
