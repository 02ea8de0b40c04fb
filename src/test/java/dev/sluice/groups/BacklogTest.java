package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sluice.record.PageWriter;
import dev.sluice.testing.Kafka;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogTest {
    private record Page(long through, List<ConsumerRecord<byte[], byte[]>> records) {}

    private final Backlog backlog = new Backlog();
    /** The model: every record that is fetched, and neither acknowledged nor taken away. */
    private final List<ConsumerRecord<byte[], byte[]>> kept = new ArrayList<>();

    private final List<Page> pages = new ArrayList<>();
    private final long[] fetchedTo = new long[3];
    private final long[] committed = new long[3];

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void tokensInAnyOrderAcknowledgeJustTheirOwnRecords(int seed) {
        Random random = new Random(seed);
        deliver(1, 1);
        for (int step = 0; step < 3_000; step++) {
            int partition = random.nextInt(3);
            switch (random.nextInt(10)) {
                case 0, 1, 2 -> fetch(partition, random.nextInt(5), random.nextInt(2));
                case 3, 4, 5 -> deliver(1 + random.nextInt(8), random.nextInt(100));
                case 6 -> moveAway(partition);
                default -> acknowledge(pages.get(Math.max(0, pages.size() - 1 - random.nextInt(4))));
            }
            assertThat(backlog.size()).isEqualTo(kept.size());
        }
        assertThat(committed).doesNotContain(0);
    }

    private void fetch(int partition, int count, int markers) {
        List<ConsumerRecord<byte[], byte[]>> records = Stream.generate(
                        () -> new ConsumerRecord<byte[], byte[]>("t", partition, fetchedTo[partition]++, null, null))
                .limit(count)
                .toList();
        fetchedTo[partition] += markers;
        TopicPartition place = new TopicPartition("t", partition);
        backlog.add(
                new ConsumerRecords<>(
                        Map.of(place, records), Map.of(place, new OffsetAndMetadata(fetchedTo[partition]))),
                (record, buffer) -> buffer.raw(Kafka.bytes(json(record))));
        kept.addAll(records);
    }

    private void deliver(int limit, int maxBytes) {
        int fitting = Math.max(1, Math.min(limit, maxBytes / "0@00000,".length()));
        List<ConsumerRecord<byte[], byte[]>> oldest =
                kept.stream().limit(fitting).toList();
        PageWriter page = new PageWriter();
        Backlog.Delivery delivery = backlog.deliver(page, limit, maxBytes);
        assertThat(page.finish(Map.of()))
                .hasToString("{\"records\":[" + String.join(",", Lists.transform(oldest, BacklogTest::json)) + "]}");
        assertThat(delivery.records()).isEqualTo(oldest.size());
        pages.add(new Page(delivery.through(), oldest));
    }

    private static String json(ConsumerRecord<byte[], byte[]> record) {
        return "%d@%05d".formatted(record.partition(), record.offset());
    }

    private void moveAway(int partition) {
        backlog.keepOnly(place -> place.partition() != partition);
        kept.removeIf(record -> record.partition() == partition);
        fetchedTo[partition] = committed[partition];
    }

    private void acknowledge(Page page) {
        backlog.acknowledge(page.through()).forEach((place, next) -> {
            assertThat(next.offset()).isGreaterThanOrEqualTo(committed[place.partition()]);
            committed[place.partition()] = next.offset();
        });
        for (ConsumerRecord<byte[], byte[]> record : List.copyOf(kept)) {
            boolean acknowledged = page.records().contains(record);
            assertThat(record.offset() < committed[record.partition()]).isEqualTo(acknowledged);
        }
        kept.removeAll(page.records());
    }
}
