package dev.sluice.pipelines.runtime;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.jspecify.annotations.Nullable;

/** Replaces a failed stream thread after a pause that doubles, and gives up when failures do not stop. */
final class ThreadReplacement implements StreamsUncaughtExceptionHandler {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(2);

    private final int mostFailures;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final AtomicInteger pausing = new AtomicInteger();
    private final Counter replaced;
    private final Runnable checkTopics;
    private volatile @Nullable String lastFailure;
    private Instant lastFailedAt = Instant.EPOCH;
    private int failures;
    private int faults;

    /** A topic that has gone or changed its rules may be the cause, so topics are checked before each replacement. */
    ThreadReplacement(String pipeline, int mostFailures, Runnable checkTopics, MeterRegistry meters) {
        this.checkTopics = checkTopics;
        this.mostFailures = mostFailures;
        this.replaced = meters.counter("sluice.pipeline.thread.failures", "pipeline", pipeline);
    }

    @Override
    public StreamThreadExceptionResponse handle(Throwable failure) {
        replaced.increment();
        Optional<Duration> pause = pauseAfter(failure);
        if (pause.isEmpty()) {
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        }
        pausing.incrementAndGet();
        boolean stopped = Uninterruptibles.awaitUninterruptibly(stopping, pause.get());
        if (!stopped) {
            checkTopics.run();
        }
        pausing.decrementAndGet();
        return stopped ? StreamThreadExceptionResponse.SHUTDOWN_CLIENT : StreamThreadExceptionResponse.REPLACE_THREAD;
    }

    private synchronized Optional<Duration> pauseAfter(Throwable failure) {
        lastFailure = Throwables.getRootCause(failure).toString();
        if (Instant.now().isAfter(lastFailedAt.plus(FORGOTTEN_AFTER))) {
            failures = 0;
            faults = 0;
        }
        lastFailedAt = Instant.now();
        // A restart mends neither an outage nor a missing topic, so those never count towards giving up.
        if (!isOutage(failure) && ++faults >= mostFailures) {
            return Optional.empty();
        }
        Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(failures++, Short.SIZE));
        return Optional.of(Comparators.min(pause, LONGEST_PAUSE));
    }

    static boolean isOutage(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof RetriableException
                        || (cause instanceof Problem problem && problem.code().isTemporary())
                        || cause instanceof MissingSourceTopicException);
    }

    /** Ends any pause, and replaces no more threads. */
    void stop() {
        stopping.countDown();
    }

    boolean isPausing() {
        return pausing.get() > 0;
    }

    @Nullable
    String lastFailure() {
        return lastFailure;
    }
}
