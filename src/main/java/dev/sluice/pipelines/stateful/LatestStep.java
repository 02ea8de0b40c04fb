package dev.sluice.pipelines.stateful;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.store.RowBlock;
import dev.sluice.pipelines.store.Rows;
import dev.sluice.pipelines.store.TableRow;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;

/**
 * The second half of a table. It keeps the latest row of each of one partition's keys.
 *
 * @param byEventTime whether the pipeline has a {@code time}
 */
public record LatestStep(Rows rows, boolean byEventTime) implements Step {

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        ListMultimap<Bytes, TableRow> arrived =
                MultimapBuilder.treeKeys().arrayListValues(1).build();
        RowBlock.read(
                record.value(),
                (bytes, offset, length, block) -> arrived.put(
                        Bytes.wrap(Arrays.copyOfRange(bytes, offset, offset + length)),
                        TableRow.of(Utils.getNullableSizePrefixedArray(block))));
        arrived.asMap().forEach((key, inOrder) -> update(key.get(), inOrder));
        rows.apply();
    }

    @SuppressWarnings("ReferenceEquality")
    private void update(byte[] key, Collection<TableRow> inOrder) {
        byte[] stored = rows.get(key);
        TableRow before = stored == null ? null : TableRow.of(stored);
        TableRow latest = Stream.concat(Stream.ofNullable(before), inOrder.stream())
                .reduce((earlier, next) -> earlier.then(next, byEventTime))
                .orElseThrow();
        if (latest != before) {
            rows.put(key, latest.toStored());
        }
    }
}
