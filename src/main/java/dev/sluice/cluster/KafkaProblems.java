package dev.sluice.cluster;

import com.google.common.base.Throwables;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupMaxSizeReachedException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Turns Kafka's failures into problems, by their type. A subject names what the call was about: {@code topic "t"}. */
public final class KafkaProblems {
    private static final List<Map.Entry<Class<? extends KafkaException>, ErrorCode>> EXPLAINED_BY_KAFKA = List.of(
            Map.entry(InvalidTopicException.class, ErrorCode.INVALID_TOPIC),
            Map.entry(InvalidPartitionsException.class, ErrorCode.INVALID_REQUEST),
            Map.entry(InvalidReplicationFactorException.class, ErrorCode.INVALID_REQUEST),
            Map.entry(InvalidRequestException.class, ErrorCode.INVALID_REQUEST),
            Map.entry(InvalidGroupIdException.class, ErrorCode.INVALID_REQUEST),
            Map.entry(PolicyViolationException.class, ErrorCode.INVALID_REQUEST),
            Map.entry(InvalidRecordException.class, ErrorCode.INVALID_RECORD),
            Map.entry(InvalidTimestampException.class, ErrorCode.INVALID_RECORD),
            Map.entry(RecordTooLargeException.class, ErrorCode.RECORD_TOO_LARGE),
            Map.entry(RecordBatchTooLargeException.class, ErrorCode.RECORD_TOO_LARGE),
            Map.entry(TopicDeletionDisabledException.class, ErrorCode.BROKER_REFUSED),
            Map.entry(GroupNotEmptyException.class, ErrorCode.GROUP_NOT_EMPTY),
            Map.entry(InconsistentGroupProtocolException.class, ErrorCode.GROUP_CONFLICT),
            Map.entry(GroupMaxSizeReachedException.class, ErrorCode.OVERLOADED),
            Map.entry(BufferExhaustedException.class, ErrorCode.OVERLOADED),
            Map.entry(ThrottlingQuotaExceededException.class, ErrorCode.OVERLOADED),
            // Last, as several of the others extend it.
            Map.entry(InvalidConfigurationException.class, ErrorCode.INVALID_CONFIG));

    private KafkaProblems() {}

    public static String topic(String name) {
        return "topic " + Problem.quote(name);
    }

    public static String group(String name) {
        return "group " + Problem.quote(name);
    }

    public static Problem topicNotFound(String name) {
        return new Problem(ErrorCode.TOPIC_NOT_FOUND, "There is no " + topic(name));
    }

    /** Blocks until an Admin call is answered. */
    public static <T> T await(KafkaFuture<T> call, String subject) {
        return await(later(call, subject));
    }

    /** Blocks, and throws the problem that the call fails with. */
    public static <T> T await(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException failure) {
            throw ProblemResponse.problemOf(failure);
        }
    }

    /** The call's result, or none where it fails in the given way. */
    public static <T> Optional<T> unless(ErrorCode absence, Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (Problem problem) {
            if (problem.code() == absence) {
                return Optional.empty();
            }
            throw problem;
        }
    }

    public static <T> Optional<T> unless(ErrorCode absence, KafkaFuture<T> call, String subject) {
        return unless(absence, () -> await(call, subject));
    }

    /** Blocks. The result of a call that one can do without, such as one that ACLs often deny. */
    public static <T> Optional<T> ifGiven(KafkaFuture<T> call) {
        return call.toCompletionStage()
                .toCompletableFuture()
                .handle((value, failure) -> Optional.ofNullable(value))
                .join();
    }

    /** An Admin call that fails with a problem. What follows it runs on the Admin client's thread, and must not block. */
    public static <T> CompletableFuture<T> later(KafkaFuture<T> call, String subject) {
        return call.toCompletionStage().toCompletableFuture().exceptionally(failure -> {
            throw of(failure, subject);
        });
    }

    /** Whether a record failed only because the broker refused another of its batch. The producer says so in text alone. */
    public static boolean isForAnotherRecord(Exception failure) {
        return failure.getClass() == KafkaException.class
                && String.valueOf(failure.getMessage()).contains("part of a batch");
    }

    public static Problem of(Throwable failure, String subject) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            Problem known = recognise(cause, subject);
            if (known != null) {
                return known;
            }
        }
        return ProblemResponse.problemOf(failure);
    }

    private static @Nullable Problem recognise(Throwable cause, String subject) {
        if (cause instanceof Problem problem) {
            return problem;
        }
        if (cause instanceof UnknownTopicOrPartitionException || cause instanceof UnknownTopicIdException) {
            return new Problem(ErrorCode.TOPIC_NOT_FOUND, "There is no " + subject, cause);
        }
        if (cause instanceof GroupIdNotFoundException) {
            return new Problem(ErrorCode.GROUP_NOT_FOUND, "There is no " + subject, cause);
        }
        if (cause instanceof TopicExistsException) {
            return new Problem(ErrorCode.TOPIC_EXISTS, "There already is a " + subject, cause);
        }
        if (cause instanceof AuthorizationException) {
            return new Problem(ErrorCode.BROKER_REFUSED, "Kafka's ACLs deny Sluice this access to " + subject, cause);
        }
        if (cause instanceof AuthenticationException) {
            return new Problem(
                    ErrorCode.CLUSTER_UNAVAILABLE, "Sluice cannot sign in to Kafka: " + cause.getMessage(), cause);
        }
        for (Map.Entry<Class<? extends KafkaException>, ErrorCode> kind : EXPLAINED_BY_KAFKA) {
            if (kind.getKey().isInstance(cause)) {
                return new Problem(
                        kind.getValue(), "Kafka refused the call on " + subject + ": " + cause.getMessage(), cause);
            }
        }
        // A coordinator says so of a transaction that has timed out, or that it has lost track of in a failover.
        if (cause instanceof InvalidTxnStateException
                || cause instanceof ProducerFencedException
                || cause instanceof InvalidProducerEpochException) {
            return new Problem(ErrorCode.CLUSTER_UNAVAILABLE, "Kafka gave up the transaction on " + subject, cause);
        }
        // Quarkus closes the Admin client before some of the beans that use it. It says so in text alone.
        if (cause instanceof IllegalStateException
                && String.valueOf(cause.getMessage()).contains("AdminClient is closing")) {
            return new Problem(ErrorCode.SHUTTING_DOWN, "This replica is stopping", cause);
        }
        if (cause instanceof RetriableException) {
            String reason = cause instanceof TimeoutException ? "did not answer in time" : "is not available just now";
            return new Problem(ErrorCode.CLUSTER_UNAVAILABLE, "Kafka " + reason + " for " + subject, cause);
        }
        return null;
    }
}
