package dev.sluice.pipelines.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.position.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputBatchTest {
    private static final TopicPartition SOURCE = new TopicPartition("source", 0);

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void batchesHoldEveryRecordInOrderAndStandAtTheirFirst(long seed) {
        List<ConsumerRecord<byte[], byte[]>> records = randomRecords(new Random(seed));
        Position next = new Position(Uuid.randomUuid(), 1_000_000, Optional.empty());

        List<InputBatch> batches = new InputBatch(records, next, 7, false).split();

        List<ConsumerRecord<byte[], byte[]>> unpacked = new ArrayList<>();
        long position = 0;
        for (InputBatch packed : batches) {
            ConsumerRecord<byte[], byte[]> carrier = packed.carrier(SOURCE);
            List<ConsumerRecord<byte[], byte[]>> batch =
                    ((InputBatch) carrier.headers().lastHeader(InputBatch.KEY)).records();
            assertThat(carrier.offset()).isEqualTo(batch.get(0).offset()).isEqualTo(position);
            assertThat(batch.stream()
                            .limit(batch.size() - 1L)
                            .mapToInt(ConsumerRecord::serializedValueSize)
                            .sum())
                    .isLessThan(InputBatch.BYTES);
            unpacked.addAll(batch);
            position = packed.next().offset();
        }
        assertThat(batches).hasSizeBetween(2, records.size() / 2);
        assertThat(batches.stream().mapToLong(InputBatch::missed).sum()).isEqualTo(7);
        assertThat(unpacked).isEqualTo(records);
        assertThat(position).isEqualTo(next.offset());
    }

    private static List<ConsumerRecord<byte[], byte[]>> randomRecords(Random random) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (long offset = 0; records.size() < 2_000; offset += 1 + random.nextInt(3)) {
            int size = random.nextInt(200) == 0 ? random.nextInt(2 * InputBatch.BYTES) : random.nextInt(-1, 1_000);
            byte[] value = size < 0 ? null : new byte[size];
            records.add(new ConsumerRecord<>(
                    "source",
                    0,
                    offset,
                    0,
                    TimestampType.CREATE_TIME,
                    -1,
                    size,
                    null,
                    value,
                    new RecordHeaders(),
                    Optional.empty()));
        }
        return records;
    }
}
