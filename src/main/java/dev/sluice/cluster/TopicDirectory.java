package dev.sluice.cluster;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.problem.ProblemResponse;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/**
 * Looks topics up without blocking and without creating them. A topic that was found is remembered briefly; a missing
 * one is not, so it is usable the moment it exists. Futures fail with a {@link Problem}.
 */
@Singleton
public class TopicDirectory {
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    private final Admin admin;
    private final Cache<String, CompletableFuture<TopicInfo>> known = Caffeine.newBuilder()
            .expireAfterWrite(FRESH_FOR)
            .maximumSize(10_000)
            .executor(Runnable::run)
            .build();

    TopicDirectory(Admin admin) {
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
        return join(find(topic));
    }

    /** Blocks, and asks the cluster whatever is remembered. */
    public TopicInfo requireAfresh(String topic) {
        return join(describe(topic));
    }

    private static TopicInfo join(CompletableFuture<TopicInfo> lookup) {
        try {
            return lookup.join();
        } catch (CompletionException failure) {
            throw ProblemResponse.problemOf(failure);
        }
    }

    public void forget(String topic) {
        known.invalidate(topic);
    }

    private CompletableFuture<TopicInfo> describe(String topic) {
        String subject = KafkaProblems.topic(TopicInfo.checkName(topic));
        CompletableFuture<Map<String, String>> configs = configsOf(topic);
        return KafkaProblems.later(admin.describeTopics(List.of(topic)).allTopicNames(), subject)
                .thenApply(descriptions -> requireNonNull(descriptions.get(topic)))
                .thenCompose(description -> configs.thenApply(values -> TopicInfo.of(description, values)));
    }

    /** Empty where ACLs allow writing but not describing configs; the broker then enforces them alone. */
    private CompletableFuture<Map<String, String>> configsOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return admin.describeConfigs(List.of(resource))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .handle((configs, failure) -> failure != null
                        ? Map.of()
                        : requireNonNull(configs.get(resource)).entries().stream()
                                .filter(entry -> entry.value() != null)
                                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)));
    }
}
