package dev.sluice.pipelines.runtime;

import com.google.common.collect.Streams;
import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.definitions.Definitions;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.jboss.logging.Logger;

/** Removes the groups, topics and local state of generations that were deleted or rebuilt. Any replica may, at any time. */
@Singleton
record Retirement(
        Admin admin, TopicListing listing, Pipelines pipelines, Definitions definitions, DeploymentConfig deployment) {
    private static final Logger LOG = Logger.getLogger(Retirement.class);

    /** Holds a directory for each generation. The id keeps state from being used with another cluster's changelogs. */
    Optional<Path> stateDir() {
        return definitions.topicId().map(id -> deployment.stateDir().resolve("streams-" + id));
    }

    /** For pipelines of these names, of which this replica runs no retired generation. Blocks. False while another does. */
    boolean sweep(Predicate<String> names) {
        Set<String> topics = listing.now().keySet();
        String[] directories = stateDir().map(Path::toFile).map(File::list).orElse(new String[0]);
        Set<Generation> retired = Streams.concat(
                        topics.stream().map(topic -> Generation.ofOffsetsTopic(deployment.applicationId(), topic)),
                        Stream.of(directories).map(group -> Generation.ofGroup(deployment.applicationId(), group)))
                .flatMap(Optional::stream)
                .filter(generation -> names.test(generation.pipeline()) && pipelines.isRetired(generation))
                .collect(Collectors.toSet());
        return retired.stream()
                        .filter(generation -> !remove(generation, topics))
                        .count()
                == 0;
    }

    /** Kafka deletes a group only when it has no members, which makes the rest safe. */
    private boolean remove(Generation generation, Set<String> topics) {
        try {
            delete(
                    admin.deleteConsumerGroups(List.of(generation.group())).all(),
                    KafkaProblems.group(generation.group()));
        } catch (Problem problem) {
            if (problem.code() == ErrorCode.GROUP_NOT_EMPTY) {
                return false;
            }
            throw problem;
        }
        generation.topics().stream()
                .filter(topics::contains)
                .forEach(topic -> delete(admin.deleteTopics(List.of(topic)).all(), KafkaProblems.topic(topic)));
        FileUtils.deleteQuietly(
                stateDir().orElseThrow().resolve(generation.group()).toFile());
        return true;
    }

    private static void delete(KafkaFuture<Void> call, String subject) {
        try {
            KafkaProblems.await(call, subject);
        } catch (Problem problem) {
            if (problem.code() == ErrorCode.BROKER_REFUSED) {
                LOG.warnf("The %s is no longer used, but cannot be deleted: %s", subject, problem.detail());
            } else if (problem.code() != ErrorCode.GROUP_NOT_FOUND && problem.code() != ErrorCode.TOPIC_NOT_FOUND) {
                throw problem;
            }
        }
    }
}
