package dev.sluice.pipelines.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.TopicRules;
import dev.sluice.pipelines.steps.OutputTopic;
import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.store.Row;
import dev.sluice.pipelines.store.RowKeys;
import dev.sluice.pipelines.store.RowView;
import dev.sluice.pipelines.store.Rows;
import dev.sluice.record.DeadLetterHeaders;
import dev.sluice.record.Formats;
import dev.sluice.record.RecordWriter;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Runs a pipeline's steps over some records, and shows what they would write. */
public final class DryRun implements StepContext {
    private static final int MOST_RECORDS = 10_000;
    private static final long MOST_BYTES = 2 << 20;

    private final Steps steps;
    private final Progress progress = Progress.at(0);
    private final long now = System.currentTimeMillis();
    private final Map<Bytes, byte[]> rows = new LinkedHashMap<>();
    private final RecordWriter writer = new RecordWriter();
    private final Buffer written = Buffer.buffer();
    private final Buffer skipped = Buffer.buffer();
    private @Nullable Step afterShuffle;
    private @Nullable ConsumerRecord<byte[], byte[]> current;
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
        Step step = steps.forSource(this, this::skip);
        afterShuffle = steps.pipeline().hasRows() ? steps.forRows(this, new RowsInMemory(rows)) : null;
        List<Step> inOrder = afterShuffle == null ? List.of(step) : List.of(step, afterShuffle);
        try {
            for (ConsumerRecord<byte[], byte[]> record : source) {
                current = record;
                step.process(record);
            }
            inOrder.forEach(each -> each.beforeCommit().run());
        } finally {
            inOrder.forEach(Step::close);
        }
        if (steps.pipeline().target() == null) {
            rows.forEach((key, stored) -> showRow(new Row(key.get(), stored, 0)));
        }
    }

    private record RowsInMemory(Map<Bytes, byte[]> rows) implements Rows {
        @Override
        public byte @Nullable [] get(byte[] key) {
            return rows.get(Bytes.wrap(key));
        }

        @Override
        public void put(byte[] key, byte[] stored) {
            rows.put(Bytes.wrap(key), stored);
        }

        @Override
        public long expireBefore(long start) {
            return start;
        }
    }

    private void showRow(Row row) {
        if (RowKeys.isTotal(row.key())) {
            append(written, Json.encode(RowView.of(row, steps.pipeline())).getBytes(UTF_8));
        }
    }

    @Override
    public void skip(Statistic statistic, Supplier<String> reason) {
        skip(requireNonNull(current), reason.get());
    }

    private void skip(ConsumerRecord<byte[], byte[]> record, String reason) {
        append(skipped, RecordWriter.with(writer.render(record, steps.source()), Map.of("reason", reason)));
    }

    @Override
    public void send(Sink sink, ProducerRecord<byte[], byte[]> record) {
        if (sink == Sink.SUMS) {
            requireNonNull(afterShuffle).process(new ConsumerRecord<>(record.topic(), 0, 0, null, record.value()));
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
