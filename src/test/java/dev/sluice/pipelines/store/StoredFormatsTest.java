package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipelines.aggregation.Measure;
import dev.sluice.pipelines.aggregation.Measures;
import dev.sluice.record.Format;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These bytes are in users' topics and disks. A change here must come with a way to read the old ones. */
class StoredFormatsTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] THE = "the".getBytes(UTF_8);

    @Test
    void aWordsCountInABlockAndInAStore() {
        assertRow(Measures.COUNT, "d804", "000000000000012c", "300");
    }

    @Test
    void anAggregatesCellsAreInTheOrderOfTheNames() {
        Measures measures = new Measures(List.of(
                Measure.parse("c", "c", "max(value)"),
                Measure.parse("a", "a", "avg(value)"),
                Measure.parse("b", "b", "min(value)")));
        String large = "01" + "12" + "056bc75e2d63100000";

        assertRow(
                measures,
                "06db01" + "04" + "00" + large,
                "06db01" + "0000000000000002" + "00" + large,
                "-1.10",
                "2",
                null,
                "100000000000000000000");
    }

    private static void assertRow(Measures measures, String inBlock, String inStore, String... cells) {
        BigDecimal[] row = Stream.of(cells)
                .map(cell -> cell == null ? null : new BigDecimal(cell))
                .toArray(BigDecimal[]::new);
        String stored = "01" + "00000000000003e8" + "06746865" + inBlock;
        RowBlock block = new RowBlock();
        measures.toBlock(row, block.add(THE, 0, 3, Measures.mostBytes(row)));
        Map<String, BigDecimal[]> read = new HashMap<>();

        long eventTime = RowBlock.read(
                HEX.parseHex(stored),
                (bytes, offset, length, rest) ->
                        read.put(new String(bytes, offset, length, UTF_8), measures.fromBlock(rest)));

        assertThat(HEX.formatHex(block.toBytes(1_000))).isEqualTo(stored);
        assertThat(read.get("the")).isEqualTo(row);
        assertThat(eventTime).isEqualTo(1_000);
        assertThat(HEX.formatHex(measures.toStored(row))).isEqualTo(inStore);
        assertThat(measures.fromStored(HEX.parseHex(inStore))).isEqualTo(row);
    }

    @ParameterizedTest
    @CsvSource({"00,", "01,JSON", "02,TEXT", "03,BASE64"})
    void aTablesRow(String mark, Format.Shown.Kind kind) {
        String stored = mark + "00000000000003e8" + "00000002" + (kind == null ? "" : "746865");
        TableRow row = new TableRow(1_000, 2, kind == null ? null : new Format.Shown(kind, THE));

        assertThat(HEX.formatHex(row.toStored())).isEqualTo(stored);
        assertThat(TableRow.of(HEX.parseHex(stored))).usingRecursiveComparison().isEqualTo(row);
    }

    @Test
    void keys() {
        assertThat(HEX.formatHex(RowKeys.inWindow(1_000, THE))).isEqualTo("ff" + "00000000000003e8" + "746865");
        assertThat(HEX.formatHex(RowKeys.HORIZON)).isEqualTo("fe68");
        assertThat(HEX.formatHex(RowKeys.topBy(0))).isEqualTo("fe6c");
        assertThat(HEX.formatHex(RowKeys.topBy(2))).isEqualTo("fe6c02");
    }

    @Test
    void aWordAndItsWindowsAreWhereKafkaWouldPutTheWord() {
        int expected = BuiltInPartitioner.partitionForKey(THE, 97);

        assertThat(RowKeys.partitionOf(THE, 0, 3, 97)).isEqualTo(expected);
        assertThat(RowKeys.partitionOf(RowKeys.inWindow(5, THE), 0, 12, 97)).isEqualTo(expected);
    }
}
