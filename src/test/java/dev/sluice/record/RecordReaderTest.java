package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class RecordReaderTest {
    private static final List<String> SCALARS = List.of(
            "0",
            "-0",
            "1.10",
            "1E+400",
            "12345678901234567890123",
            "true",
            "false",
            "\"\"",
            "\"é😀\"",
            "\"a\\\"}\\\\\"",
            "\"\\u0000\\ud83d\\ude00\"");
    private static final List<String> SPACES = List.of("", "", " ", "\t", "\r\n");

    private final Random random = new Random(3);

    @Test
    void anyJsonValueIsStoredExactlyAsItWasSent() {
        RecordReader reader =
                new RecordReader("t", new Formats(BasicFormat.JSON, BasicFormat.JSON), RecordReader.Dialect.NATIVE, 10);
        for (int round = 0; round < 5_000; round++) {
            String key = value(3);
            String value = value(3);
            String line = "{\"key\":" + spaced(key) + "," + spaced("\"value\"") + ":" + spaced(value) + "}";

            ProducerRecord<byte[], byte[]> record = reader.readOne(line.getBytes(UTF_8));

            assertThat(List.of(new String(record.key(), UTF_8), new String(record.value(), UTF_8)))
                    .containsExactly(key, value);
        }
    }

    @Test
    void anyStringIsStoredAsItsText() {
        RecordReader reader = new RecordReader("t", Formats.AUTO, RecordReader.Dialect.NATIVE, 10);
        for (int round = 0; round < 5_000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, pick(List.of(0x80, 0xD800, 0x110000)))
                    .filter(codePoint -> Character.getType(codePoint) != Character.SURROGATE)
                    .forEach(text::appendCodePoint);

            ProducerRecord<byte[], byte[]> record =
                    reader.readOne(("{\"value\":" + TextNode.valueOf(text.toString()) + "}").getBytes(UTF_8));

            assertThat(new String(record.value(), UTF_8)).isEqualTo(text.toString());
        }
    }

    private String value(int depth) {
        Stream<String> members = Stream.generate(() -> spaced(value(depth - 1))).limit(random.nextInt(3));
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 1 -> members.collect(Collectors.joining(",", "[", "]"));
            case 2 -> members.map(member -> "\"value\":" + member).collect(Collectors.joining(",", "{", "}"));
            default -> pick(SCALARS);
        };
    }

    private String spaced(String json) {
        return pick(SPACES) + json + pick(SPACES);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
