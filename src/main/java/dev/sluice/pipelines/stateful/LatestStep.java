package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.store.RowBlock;
import dev.sluice.pipelines.store.Rows;
import dev.sluice.pipelines.store.TableRow;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The second half of a table. It keeps the latest row of each of one partition's keys.
 *
 * @param byEventTime whether the pipeline has a {@code time}
 */
public record LatestStep(Rows rows, boolean byEventTime) implements Step {

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        Map<Bytes, TableRow> latest = new LinkedHashMap<>();
        RowBlock.read(record.value(), (bytes, offset, length, block) -> {
            TableRow next = TableRow.of(Utils.getNullableSizePrefixedArray(block));
            latest.compute(Bytes.wrap(Arrays.copyOfRange(bytes, offset, offset + length)), (key, inBlock) -> {
                TableRow earlier = inBlock != null ? inBlock : stored(key.get());
                return earlier == null ? next : earlier.then(next, byEventTime);
            });
        });
        latest.forEach((key, row) -> rows.put(key.get(), row.toStored()));
        rows.apply();
    }

    private @Nullable TableRow stored(byte[] key) {
        byte[] stored = rows.get(key);
        return stored == null ? null : TableRow.of(stored);
    }
}
