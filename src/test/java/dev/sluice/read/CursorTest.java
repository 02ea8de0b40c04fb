package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cluster.TopicInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class CursorTest {
    private static final TopicInfo ORDERS =
            new TopicInfo("orders", new Uuid(1, 2), 3, false, 0, Map.of(), Cluster.empty());

    @Test
    void aStoredCursorKeepsItsMeaning() {
        Cursor stored =
                Cursor.parse("orders", "AQAAAAAAAAAAAQAAAAAAAAACDgHYBHQZqyo").on(ORDERS);

        assertThat(stored.partitions())
                .map(partition -> partition.partition() + "@" + stored.offset(partition.partition()))
                .containsExactly("0@7", "2@300");
    }

    @Test
    void anyOffsetsSurviveTheirSpelling() {
        Random random = new Random(4);
        for (int round = 0; round < 2_000; round++) {
            Map<TopicPartition, Long> offsets = new HashMap<>();
            random.ints(2, 0, 3)
                    .forEach(partition -> offsets.put(
                            new TopicPartition("orders", partition), random.nextLong() >>> (1 + random.nextInt(63))));
            Cursor cursor = Cursor.of(ORDERS, false, offsets);

            assertThat(Cursor.parse("orders", cursor.toString()).standsAt(cursor))
                    .isTrue();
        }
    }
}
