package dev.sluice.pipelines.steps;

import dev.sluice.cluster.TopicRules;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.store.CountKeys;
import dev.sluice.pipelines.store.SumBlock;
import dev.sluice.pipelines.words.Tally;
import dev.sluice.record.DeadLetterHeaders;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.record.RecordWriter;
import dev.sluice.record.Side;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Runs a pipeline's steps over some records, and shows what they would write. */
public final class DryRun implements StepContext {
    private static final int MOST_RECORDS = 10_000;
    private static final long MOST_BYTES = 2 << 20;

    private final Steps steps;
    private final Progress progress = Progress.at(0);
    private final long now = System.currentTimeMillis();
    private final Tally sums = new Tally();
    private final RecordWriter writer = new RecordWriter();
    private final Buffer written = Buffer.buffer();
    private final Buffer skipped = Buffer.buffer();
    private int records;
    private long bytes;
    private boolean truncated;

    private DryRun(Steps steps) {
        this.steps = steps;
    }

    /** Gives {@code {"records":[…],"skipped":[…]}}. */
    public static Buffer of(Steps steps, List<ConsumerRecord<byte[], byte[]>> source) {
        DryRun run = new DryRun(steps);
        run.process(source);
        return Buffer.buffer("{\"records\":[")
                .appendBuffer(run.written)
                .appendString("],\"skipped\":[")
                .appendBuffer(run.skipped)
                .appendString(run.truncated ? "],\"truncated\":true}" : "]}");
    }

    private void process(List<ConsumerRecord<byte[], byte[]>> source) {
        Step step = steps.ofType(this);
        try {
            source.forEach(record -> process(record, step));
            var unused = step.beforeCommit();
        } finally {
            step.close();
        }
        TotalWriter totals = steps.totalWriter(this);
        sums.drain((key, offset, length, sum) -> {
            if (CountKeys.isTotal(key, offset)) {
                totals.write(Arrays.copyOfRange(key, offset, offset + length), sum);
            }
        });
    }

    private void process(ConsumerRecord<byte[], byte[]> record, Step step) {
        long empty = progress.get(Statistic.EMPTY);
        try {
            step.process(record);
        } catch (Misfit misfit) {
            skip(record, misfit.describe(Side.VALUE));
        }
        if (progress.get(Statistic.EMPTY) > empty) {
            skip(record, "The value is empty");
        }
    }

    private void skip(ConsumerRecord<byte[], byte[]> record, String reason) {
        append(skipped, RecordWriter.with(writer.render(record, steps.source()), Map.of("reason", reason)));
    }

    @Override
    public void send(Sink sink, ProducerRecord<byte[], byte[]> record) {
        if (sink == Sink.SUMS) {
            SumBlock.read(record.value(), sums::add);
        } else if (records >= MOST_RECORDS || bytes >= MOST_BYTES) {
            truncated = true;
        } else {
            records++;
            bytes += TopicRules.sizeOf(
                    record.key(),
                    OutputTopic.lengthOf(record.value()),
                    record.headers().toArray());
            if (sink == Sink.TARGET) {
                append(written, writer.render(record, steps.target()));
            } else {
                String reason = DeadLetterHeaders.of(record.headers()).getOrDefault("reason", "");
                append(skipped, RecordWriter.with(writer.render(record, Formats.AUTO), Map.of("reason", reason)));
            }
        }
    }

    private static void append(Buffer list, byte[] json) {
        (list.length() == 0 ? list : list.appendString(",")).appendBytes(json);
    }

    @Override
    public Progress progress() {
        return progress;
    }

    @Override
    public long now() {
        return now;
    }
}
