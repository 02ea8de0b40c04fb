package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;

/** These bytes are in users' topics and disks. A change here must come with a way to read the old ones. */
class StoredFormatsTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] THE = "the".getBytes(UTF_8);

    @Test
    void blockOfSums() {
        String stored = "01" + "00000000000003e8" + "06746865" + "d804";
        SumBlock block = new SumBlock();
        block.add(THE, 0, 3, 300);
        List<Count> read = new ArrayList<>();

        long clock = SumBlock.read(
                HEX.parseHex(stored),
                (bytes, offset, length, sum) -> read.add(new Count(new String(bytes, offset, length, UTF_8), sum)));

        assertThat(HEX.formatHex(block.take(1_000))).isEqualTo(stored);
        assertThat(read).containsExactly(new Count("the", 300));
        assertThat(clock).isEqualTo(1_000);
    }

    @Test
    void keys() {
        assertThat(HEX.formatHex(CountKeys.inWindow(1_000, THE))).isEqualTo("ff" + "00000000000003e8" + "746865");
        assertThat(HEX.formatHex(CountKeys.HORIZON)).isEqualTo("fe68");
        assertThat(HEX.formatHex(CountKeys.TOP_K)).isEqualTo("fe6c");
    }

    @Test
    void aWordAndItsWindowsAreWhereKafkaWouldPutTheWord() {
        int expected = BuiltInPartitioner.partitionForKey(THE, 97);

        assertThat(CountKeys.partitionOf(THE, 0, 3, 97)).isEqualTo(expected);
        assertThat(CountKeys.partitionOf(CountKeys.inWindow(5, THE), 0, 12, 97)).isEqualTo(expected);
    }
}
