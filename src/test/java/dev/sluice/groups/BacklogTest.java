package dev.sluice.groups;

import static dev.sluice.groups.Receipt.fingerprint;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.json.JsonBuffer;
import dev.sluice.position.Position;
import dev.sluice.record.PageWriter;
import dev.sluice.testing.Kafka;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every third offset of the model's logs is a transaction marker. */
class BacklogTest {
    private static final Uuid TOPIC_ID = new Uuid(1, 2);
    private static final List<TopicPartition> PARTITIONS =
            List.of(new TopicPartition("t", 0), new TopicPartition("t", 1), new TopicPartition("t", 2));

    private record Page(Map<TopicPartition, Receipt.Claim> claims, Set<String> records) {}

    private final Backlog backlog = new Backlog();
    private final List<Page> pages = new ArrayList<>();
    private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void tokensInAnyOrderAcknowledgeJustTheirOwnRecords(int seed) {
        Random random = new Random(seed);
        PARTITIONS.forEach(this::place);
        deliver(1, 1);
        for (int step = 0; step < 5_000; step++) {
            TopicPartition partition = PARTITIONS.get(random.nextInt(3));
            switch (random.nextInt(12)) {
                case 0, 1, 2, 3 -> fetch(partition, 1 + random.nextInt(6));
                case 4, 5 -> deliver(1 + random.nextInt(8), random.nextInt(100));
                case 6 -> {
                    backlog.keepOnly(Sets.difference(Set.copyOf(PARTITIONS), Set.of(partition)));
                    place(partition);
                }
                case 7 -> backlog.clear();
                default -> acknowledge(pages.get(Math.max(0, pages.size() - 1 - random.nextInt(3))));
            }
            assertThat(backlog.bytes()).isEqualTo(backlog.size() * "0@00000,".length());
        }
        assertThat(PARTITIONS).allMatch(partition -> offset(partition) > 50);
    }

    private void place(TopicPartition partition) {
        backlog.place(partition, committed.get(partition), TOPIC_ID);
    }

    private void fetch(TopicPartition partition, int offsets) {
        Position fetched = backlog.fetched(partition);
        long from = fetched == null ? 0 : fetched.offset();
        List<ConsumerRecord<byte[], byte[]>> records = recordOffsets(from, from + offsets)
                .mapToObj(offset -> new ConsumerRecord<byte[], byte[]>("t", partition.partition(), offset, null, null))
                .toList();
        backlog.add(
                partition,
                RenderedRecords.of(
                        records,
                        (record, buffer) -> buffer.raw(Kafka.bytes(json(partition, record.offset()))),
                        new JsonBuffer(16)),
                new Position(TOPIC_ID, from + offsets, Optional.of(0)),
                0);
    }

    /** A page goes on from the commits, in order and without a gap. */
    private void deliver(int limit, int maxBytes) {
        PageWriter page = new PageWriter();
        Backlog.Delivery delivery = backlog.deliver(page, limit, maxBytes);
        List<String> records = Pattern.compile("\\d@\\d+")
                .matcher(page.finish(Map.of()).toString())
                .results()
                .map(found -> found.group())
                .toList();
        assertThat(records)
                .hasSize(delivery.records())
                .hasSizeLessThanOrEqualTo(Math.max(1, Math.min(limit, maxBytes / "0@00000,".length())));
        for (TopicPartition partition : PARTITIONS) {
            Receipt.Claim claim = delivery.claims().get(partition);
            assertThat(records)
                    .filteredOn(record -> record.startsWith(partition.partition() + "@"))
                    .isEqualTo(between(partition, claim == null ? 0 : claim.to().offset()));
        }
        pages.add(new Page(delivery.claims(), Set.copyOf(records)));
    }

    private void acknowledge(Page page) {
        Set<TopicPartition> unmoved = Set.copyOf(Maps.filterEntries(
                        page.claims(), claim -> claim.getValue().follows(fingerprint(committed.get(claim.getKey()))))
                .keySet());
        Map<TopicPartition, OffsetAndMetadata> offsets = backlog.acknowledge(page.claims());
        assertThat(offsets.keySet()).isEqualTo(unmoved);
        offsets.forEach((partition, commit) -> {
            assertThat(commit.offset()).isGreaterThan(offset(partition));
            assertThat(page.records().containsAll(between(partition, commit.offset())))
                    .isTrue();
            committed.put(partition, commit);
        });
    }

    private List<String> between(TopicPartition partition, long end) {
        return recordOffsets(offset(partition), end)
                .mapToObj(offset -> json(partition, offset))
                .toList();
    }

    private long offset(TopicPartition partition) {
        return committed.containsKey(partition) ? committed.get(partition).offset() : 0;
    }

    private static LongStream recordOffsets(long from, long to) {
        return LongStream.range(from, to).filter(offset -> offset % 3 != 2);
    }

    private static String json(TopicPartition partition, long offset) {
        return "%d@%05d".formatted(partition.partition(), offset);
    }
}
