package dev.sluice.produce;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.Problem;
import dev.sluice.produce.send.Batch;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Hears what becomes of one request's records, on any thread, and keeps the failure that its caller is to hear of. */
final class Answers implements Batch.Sender {
    private final Destination destination;
    private final Progress progress;
    private final boolean streamed;
    /** Of the doubtful records, by index. */
    private final Map<Long, Long> lines = new HashMap<>();

    private volatile boolean callerWaits = true;
    private volatile @Nullable Failure first;

    private record Failure(long index, Problem problem, boolean forAnotherRecord) {}

    Answers(Destination destination, Progress progress, boolean streamed) {
        this.destination = destination;
        this.progress = progress;
        this.streamed = streamed;
    }

    @Override
    public void answered(
            long index, ProducerRecord<byte[], byte[]> record, RecordMetadata metadata, @Nullable Exception failure) {
        if (failure != null) {
            note(index, failure);
        }
        destination.interceptors().onAcknowledgement(metadata, failure, record.headers());
        progress.answered(index, metadata, failure);
    }

    synchronized void noteLine(long index, long line) {
        lines.put(index, line);
    }

    private synchronized void note(long index, Exception failure) {
        Failure before = first;
        boolean forAnotherRecord = KafkaProblems.isForAnotherRecord(failure);
        if (before == null || (before.forAnotherRecord() && !forAnotherRecord)) {
            Problem problem = KafkaProblems.of(
                    failure, KafkaProblems.topic(destination.topic().name()));
            Long line = lines.get(index);
            Problem placed = line == null
                    ? problem.at("Record " + index)
                    : problem.at("Line " + line).with("line", line);
            first = new Failure(index, placed.with("index", index), forAnotherRecord);
        }
    }

    @Override
    public boolean callerWaits() {
        return callerWaits;
    }

    void callerLeaves() {
        callerWaits = false;
    }

    /** A failure ends a transaction, and a stream whose caller can go on from there. */
    @Override
    public @Nullable Exception withdrawal(long index) {
        Failure failure = first;
        if (failure == null
                || !(destination.options().atomic() || (streamed && callerWaits && index > failure.index()))) {
            return null;
        }
        return new Problem(failure.problem().code(), "Not sent, since record " + failure.index() + " has failed");
    }

    @Nullable
    Problem problem() {
        Failure failure = first;
        return failure == null ? null : failure.problem();
    }
}
