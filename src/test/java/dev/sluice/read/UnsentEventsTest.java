package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cluster.TopicInfo;
import dev.sluice.memory.Budget;
import dev.sluice.testing.Kafka;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class UnsentEventsTest {
    private static final TopicInfo TOPIC = new TopicInfo("t", new Uuid(1, 2), 1, false, 0, Map.of(), Cluster.empty());
    private static final Cursor START = Cursor.of(TOPIC, true, Map.of(new TopicPartition("t", 0), 0L));

    private final Budget budget = new Budget(Long.MAX_VALUE);

    @Test
    void aStreamThatIsCutAnywhereAndReadAgainIsTheSameStream() {
        Random random = new Random(7);
        for (int round = 0; round < 300; round++) {
            List<String> log = random.ints(12, 0, 3_000)
                    .mapToObj(length -> (length + " ").repeat(random.nextBoolean() ? length : 1))
                    .toList();
            String whole =
                    read(log, START.copy(), log.size()).take(Integer.MAX_VALUE).toString();
            long held = budget.used();

            assertThat(sendWithCuts(log, random)).isEqualTo(whole);
            assertThat(budget.used()).isEqualTo(held);
        }
    }

    @Test
    void theRemainderOfARecordThatHasChangedIsRefused() {
        UnsentChunk begun = read(List.of("a".repeat(9_000)), START.copy(), 1);
        begun.take(100);

        UnsentChunk.Remainder remainder = begun.cut().remainder();

        assertThat(read(List.of("b".repeat(9_000)), START.copy(), 1).skipTo(remainder))
                .isFalse();
    }

    private String sendWithCuts(List<String> log, Random random) {
        StringBuilder received = new StringBuilder();
        UnsentEvents unsent = new UnsentEvents();
        Cursor cursor = START.copy();
        UnsentChunk.Remainder remainder = null;
        while (true) {
            if (remainder == null && cursor.isBefore(0, log.size()) && random.nextBoolean()) {
                unsent.add(read(log, cursor, 1 + random.nextInt(3)));
            }
            Buffer slice = unsent.take(1 + random.nextInt(random.nextBoolean() ? 60 : 6_000));
            if (slice != null) {
                received.append(slice);
                UnsentChunk.Rewind rewind = random.nextInt(3) == 0 ? unsent.cut() : null;
                cursor = rewind == null ? cursor : rewind.cursor();
                remainder = rewind == null ? remainder : rewind.remainder();
            } else if (remainder != null) {
                UnsentChunk again = read(log, cursor.only(0, remainder.offset()), 1);
                assertThat(again.skipTo(remainder)).isTrue();
                unsent.add(again);
                remainder = null;
            } else if (!cursor.isBefore(0, log.size())) {
                return received.toString();
            }
        }
    }

    /** Advances the cursor. */
    private UnsentChunk read(List<String> log, Cursor cursor, int records) {
        Cursor from = START.copy();
        from.advance(0, cursor.offset(0));
        EventChunk chunk = new EventChunk((record, json) -> json.raw(record.value()), Long.MAX_VALUE);
        for (int offset = (int) from.offset(0); offset < Math.min(log.size(), from.offset(0) + records); offset++) {
            cursor.advance(0, offset + 1);
            chunk.add(new ConsumerRecord<>("t", 0, offset, null, Kafka.bytes(log.get(offset))), cursor);
        }
        Budget.Share memory = budget.share("t");
        memory.overdrawTo(chunk.size());
        return chunk.finish(from, cursor, memory);
    }
}
