package dev.sluice.listener;

import com.google.common.collect.Comparators;
import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Gets every record of a poll to the target or, if the target rejects it, to the dead-letter topic. Blocks. */
@Singleton
class Courier {
    private static final long FIRST_BACKOFF_MILLIS = 100;
    /** A batch itself, its JSON or dead letter, and that in a socket's buffer. */
    private static final int COPIES_OF_A_BATCH = 4;

    private static final Duration WAIT_FOR_MEMORY = Duration.ofSeconds(5);

    private final ListenerTarget target;
    private final DeadLetters deadLetters;
    private final Members members;
    private final Rejections rejections;
    private final MemoryAccount memory;
    private final Batches batches;
    private final long maxBackoffMillis;
    private final Timer attempts;
    private final Counter delivered;
    private final Counter deadLettered;
    private final Counter retries;

    private interface Attempt {
        void make(List<ConsumerRecord<byte[], byte[]>> records) throws Outage;
    }

    Courier(
            Targets targets,
            DeadLetters deadLetters,
            @Identifier(Members.STRATEGY) Members members,
            Rejections rejections,
            MemoryAccount memory,
            ListenerConfig config,
            MeterRegistry meters) {
        this.target = targets.chosen();
        this.deadLetters = deadLetters;
        this.members = members;
        this.rejections = rejections;
        this.memory = memory;
        this.batches = new Batches(config.batchRecords(), config.batchSize().asLongValue());
        this.maxBackoffMillis = config.maxBackoff().toMillis();
        this.attempts = meters.timer("sluice.listener.attempts");
        this.delivered = meters.counter("sluice.listener.records", "outcome", "delivered");
        this.deadLettered = meters.counter("sluice.listener.records", "outcome", "dead-lettered");
        this.retries = meters.counter("sluice.listener.retries");
    }

    void deliver(Poll poll) {
        batches.cut(poll.records()).forEach(batch -> deliver(poll, batch));
    }

    /** Halves a rejected batch until the records to blame stand alone. */
    private void deliver(Poll poll, List<ConsumerRecord<byte[], byte[]>> batch) {
        try {
            persist(poll, batch, delivered, held -> callTarget(poll.member().name(), held));
        } catch (Rejection rejection) {
            if (batch.size() == 1) {
                persist(poll, batch, deadLettered, held -> {
                    deadLetters.send(held.get(0), Rejection.reasonOf(rejection));
                    rejections.deadLettered();
                });
            } else {
                deliver(poll, batch.subList(0, batch.size() / 2));
                deliver(poll, batch.subList(batch.size() / 2, batch.size()));
            }
        }
    }

    private void callTarget(String consumer, List<ConsumerRecord<byte[], byte[]>> records) throws Outage {
        Timer.Sample start = Timer.start();
        try {
            target.deliver(consumer, records);
            rejections.accepted();
        } catch (RuntimeException | StackOverflowError | AssertionError failure) {
            if (failure instanceof Problem problem && problem.code() == ErrorCode.FORMAT_UNAVAILABLE) {
                throw new Outage(problem.detail());
            }
            throw new Rejection(Rejection.reasonOf(failure));
        } finally {
            start.stop(attempts);
        }
    }

    /** Returns when the records are settled, or are no longer this consumer's to deliver. */
    private void persist(Poll poll, List<ConsumerRecord<byte[], byte[]>> batch, Counter outcome, Attempt attempt) {
        Trouble trouble = poll.member().trouble();
        try {
            Duration wait = Duration.ZERO;
            for (long backoff = FIRST_BACKOFF_MILLIS; !members.stopsWithin(wait); backoff *= 2) {
                try {
                    outcome.increment(tryInTurn(poll, batch, attempt));
                    return;
                } catch (Outage outage) {
                    trouble.failed(outage.reason());
                    retries.increment();
                    backoff = Math.min(backoff, maxBackoffMillis);
                    wait = Comparators.max(Duration.ofMillis(backoff), outage.retryAfter());
                }
            }
        } finally {
            if (!members.isStopping()) {
                trouble.over();
            }
        }
    }

    private int tryInTurn(Poll poll, List<ConsumerRecord<byte[], byte[]>> batch, Attempt attempt) throws Outage {
        // Only a record that goes alone can be larger than a batch.
        long cost = COPIES_OF_A_BATCH * (batch.size() == 1 ? Batches.sizeOf(batch.get(0)) : batches.mostBytes());
        Budget.Share share =
                memory.budgetFor(Use.PUSH, cost).share(poll.member().name());
        try {
            if (!share.growTo(cost, WAIT_FOR_MEMORY).join()) {
                throw new Outage("A large record waits for memory");
            }
            return tryOnce(poll, batch, attempt);
        } finally {
            share.shrinkTo(0);
        }
    }

    private static int tryOnce(Poll poll, List<ConsumerRecord<byte[], byte[]>> batch, Attempt attempt) throws Outage {
        poll.member().beginAttempt();
        try {
            List<ConsumerRecord<byte[], byte[]>> held = poll.stillHeld(batch);
            if (!held.isEmpty()) {
                attempt.make(held);
                poll.settle(held);
            }
            return held.size();
        } catch (Rejection | Outage verdict) {
            throw verdict;
        } catch (Throwable fault) {
            // Such as a missing class or a full heap. It is not the records' doing, and must not end the channel.
            throw new Outage("Delivery failed with " + fault.getClass().getName());
        } finally {
            poll.member().endAttempt();
        }
    }
}
