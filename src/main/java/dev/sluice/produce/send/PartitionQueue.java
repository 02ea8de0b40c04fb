package dev.sluice.produce.send;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicRules;
import dev.sluice.memory.Budget;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one partition's records in order, and gives a producer no more of them than keep it busy.
 *
 * <p>A broker refuses a whole batch for one record, and the producer goes on with the next batch. So records follow each
 * other into the producer only if the broker would judge them alike. Others go as exactly one batch at a time, and what
 * was refused with a bad record goes again before anything else. Such a batch is filled on the producer's network
 * thread, which cannot send a part of it meanwhile.
 *
 * <p>All but {@link Attempt#onCompletion} runs under the dispatcher's lock.
 */
final class PartitionQueue {
    private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(100).toNanos();
    private static final long SHORTEST_PAUSE_NANOS = Duration.ofMillis(1).toNanos();

    /** A producer cannot split a record of up to this many bytes from one that is too large, and would try for ever. */
    private static final int INSEPARABLE_BYTES = 9;

    private static final int MAY_BE_TOO_LARGE_BY_NOW = 16_384;
    private static final int MAY_BE_TOO_LARGE_FOR_UNKNOWN_RULES = 1_024;

    private final Dispatcher dispatcher;
    private final String topic;
    private final Deque<OutgoingRecord> queued = new ArrayDeque<>(0);
    private final Deque<Attempt> sent = new ArrayDeque<>(0);
    private final Deque<OutgoingRecord> returned = new ArrayDeque<>(0);
    private @Nullable Lease lease;
    private long sentBytes;
    private long bytesSinceWake;
    private Kind sentKind = Kind.OTHER;
    private volatile @Nullable Attempt latest;
    private volatile boolean wantsOneBatch;
    private volatile boolean disturbed;
    private volatile long resumeAtNanos;

    /** A topic takes or refuses all records of one of the first two kinds, sizes apart. */
    private enum Kind {
        KEYED,
        KEYLESS,
        OTHER;

        static Kind of(ProducerRecord<byte[], byte[]> record) {
            if (record.timestamp() != null) {
                return OTHER;
            }
            return record.key() == null ? KEYLESS : KEYED;
        }
    }

    /** The batches that this partition may hold in one producer. */
    private static final class Lease {
        private final BoundedProducer producer;
        private final Budget.Share share;
        private long batches;

        Lease(BoundedProducer producer, String topic) {
            this.producer = producer;
            this.share = producer.batches().share(topic);
        }

        /** False if there is no room for so many records. The first may leave in a batch of its own. */
        boolean resize(int records, long bytes) {
            long needed = Math.min(records, 2 + bytes / producer.batchSize());
            if (needed < batches) {
                share.shrinkTo(needed);
            } else if (needed > batches && !share.growTo(needed, Duration.ZERO).join()) {
                return false;
            }
            batches = needed;
            return true;
        }
    }

    PartitionQueue(Dispatcher dispatcher, String topic) {
        this.dispatcher = dispatcher;
        this.topic = topic;
    }

    String topic() {
        return topic;
    }

    void add(OutgoingRecord record) {
        queued.add(record);
    }

    boolean isEmpty() {
        return !hasWaiting() && sent.isEmpty();
    }

    boolean hasWaiting() {
        return !queued.isEmpty() || !returned.isEmpty();
    }

    /** Positive while it waits before it tries again. */
    long pauseNanos(long now) {
        return resumeAtNanos == 0 ? 0 : resumeAtNanos - now;
    }

    /** Lets go of what the producer has answered. */
    void collect() {
        while (!sent.isEmpty() && sent.peek().over) {
            Attempt attempt = sent.remove();
            sentBytes -= attempt.record.framedBytes();
            if (attempt.record.batch() != null) {
                returned.push(attempt.record);
            }
        }
        if (lease != null) {
            lease.resize(sent.size(), sentBytes);
        }
        if (sent.isEmpty()) {
            while (!returned.isEmpty()) {
                queued.push(returned.pop());
            }
            lease = null;
            latest = null;
            disturbed = false;
        }
    }

    /**
     * Sends what may go now, through the first producer that has room. False if none has.
     *
     * @param oneBatch whether this is the network thread of the only producer given, and nothing is in flight
     */
    boolean send(List<BoundedProducer> producers, boolean oneBatch) {
        // A partition on a later producer lets it run dry, to have another chance of the first.
        boolean maySend = lease == null ? takeLease(producers) : !disturbed && lease.producer.equals(producers.get(0));
        OutgoingRecord next = nextWanted();
        while (maySend && next != null && !disturbed && fits(next, oneBatch)) {
            hand(queued.remove());
            next = nextWanted();
        }
        wantsOneBatch = next != null && !isJudgedAlike(next);
        return lease != null;
    }

    private boolean takeLease(List<BoundedProducer> producers) {
        for (BoundedProducer producer : producers) {
            Lease offered = new Lease(producer, topic);
            if (offered.resize(1, 0)) {
                lease = offered;
                resumeAtNanos = 0;
                return true;
            }
        }
        return false;
    }

    private @Nullable OutgoingRecord nextWanted() {
        for (OutgoingRecord next = queued.peek(); next != null; next = queued.peek()) {
            Batch batch = next.batch();
            if (batch != null) {
                Exception withdrawal = batch.sender().withdrawal(next.index());
                if (withdrawal == null) {
                    return next;
                }
                next.fail(withdrawal);
            }
            queued.remove();
        }
        return null;
    }

    private boolean fits(OutgoingRecord next, boolean oneBatch) {
        if (sent.isEmpty()) {
            return true;
        }
        Lease held = requireNonNull(lease);
        TopicRules rules = requireNonNull(next.batch()).rules();
        // The margins are for the batch's header, and for a codec, which makes its size an estimate.
        long limit = oneBatch ? held.producer.batchSize() * 3L / 4 - 64 : held.producer.window();
        long topicLimit = rules.maxBytes() * 3L / 4 - 64;
        long bytes = sentBytes + next.framedBytes();
        return bytes <= (topicLimit < held.producer.batchSize() ? Math.min(limit, topicLimit) : limit)
                && (oneBatch || isJudgedAlike(next))
                && canBeSplit(sent.getLast().record, next, rules)
                && held.resize(sent.size() + 1, bytes);
    }

    /** A refusal ends a transaction, so there nothing goes again. */
    private boolean isJudgedAlike(OutgoingRecord next) {
        return dispatcher.transactional() || (sentKind != Kind.OTHER && sentKind == Kind.of(next.content()));
    }

    private static boolean canBeSplit(OutgoingRecord one, OutgoingRecord other, TopicRules rules) {
        return Math.min(one.bytes(), other.bytes()) > INSEPARABLE_BYTES
                || Math.max(one.bytes(), other.bytes())
                        < (rules.known() ? MAY_BE_TOO_LARGE_BY_NOW : MAY_BE_TOO_LARGE_FOR_UNKNOWN_RULES);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The attempt is the callback.
    private void hand(OutgoingRecord record) {
        BoundedProducer producer = requireNonNull(lease).producer;
        Kind kind = Kind.of(record.content());
        sentKind = sent.isEmpty() || kind == sentKind ? kind : Kind.OTHER;
        sentBytes += record.framedBytes();
        bytesSinceWake += record.framedBytes();
        boolean wakes = bytesSinceWake > producer.batchSize() / 2;
        bytesSinceWake = wakes ? 0 : bytesSinceWake;
        Attempt attempt = new Attempt(record, wakes);
        sent.add(attempt);
        latest = attempt;
        try {
            producer.client().send(record.content(), attempt);
        } catch (RuntimeException refused) {
            record.fail(refused);
            attempt.over = true;
        }
    }

    /** On the network thread that has just answered the latest record. */
    void sendOneBatch() {
        Lease before = lease;
        collect();
        if (before != null && sent.isEmpty() && pauseNanos(System.nanoTime()) <= 0) {
            send(List.of(before.producer), true);
        }
    }

    /** The batch of the oldest record that has no answer. */
    @Nullable
    Batch oldest() {
        return records()
                .map(OutgoingRecord::batch)
                .filter(batch -> batch != null)
                .findFirst()
                .orElse(null);
    }

    /** Fails the records whose batch has a reason to. Those that a producer has may still be stored. */
    void giveUp(Function<Batch, @Nullable Exception> reasons) {
        records().forEach(record -> {
            Batch batch = record.batch();
            Exception reason = batch == null ? null : reasons.apply(batch);
            if (reason != null) {
                record.fail(reason);
            }
        });
        queued.removeIf(record -> record.batch() == null);
    }

    private Stream<OutgoingRecord> records() {
        return Stream.concat(
                Stream.concat(returned.stream(), sent.stream().map(attempt -> attempt.record)), queued.stream());
    }

    /** One time that a record is with a producer. If that ends without an answer, the record goes again. */
    private final class Attempt implements Callback {
        private final OutgoingRecord record;
        /** Whether enough has left by this record's answer to be worth a turn of the sending thread. */
        private final boolean wakes;

        private volatile boolean over;

        Attempt(OutgoingRecord record, boolean wakes) {
            this.record = record;
            this.wakes = wakes;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public void onCompletion(RecordMetadata metadata, @Nullable Exception failure) {
            // A producer that lacks the topic's metadata, or room, says so at once.
            boolean neverTaken = failure != null && dispatcher.isSending();
            boolean goesAgain = failure != null && goesAgain(failure, neverTaken);
            if (goesAgain) {
                disturbed = true;
            } else {
                record.answer(metadata, failure);
            }
            over = true;
            boolean isLatest = latest == this;
            if (isLatest && wantsOneBatch && !neverTaken) {
                dispatcher.withLock(PartitionQueue.this::sendOneBatch);
            }
            if (goesAgain || isLatest || wakes) {
                dispatcher.wake(goesAgain || disturbed);
            }
        }

        private boolean goesAgain(Exception failure, boolean neverTaken) {
            Batch batch = record.batch();
            if (batch == null || dispatcher.transactional()) {
                return false;
            }
            if (failure instanceof RetriableException
                    && (neverTaken || !batch.sender().callerWaits())) {
                long now = System.nanoTime();
                resumeAtNanos = now + Math.min(LONGEST_PAUSE_NANOS, SHORTEST_PAUSE_NANOS + batch.ageNanos(now) / 4);
                return true;
            }
            return KafkaProblems.isForAnotherRecord(failure);
        }
    }
}
