package dev.sluice.produce.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineDecoderTest {
    private static final List<String> PIECES = List.of("a", "word ", "é", "世", "😀", "\t", "\n", "\n", "\r", "\r\n");

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-32LE", "GB18030"})
    void anyChunkingGivesTheLinesOfTheWholeText(String charsetName) {
        Charset charset = Charset.forName(charsetName);
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            String text = randomText(random);

            List<String> lines = decode(text.getBytes(charset), charset, random);

            assertThat(lines)
                    .isEqualTo(text.lines().filter(line -> !line.isEmpty()).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void anyChunkingFindsTheByteOrderMark(String charsetName) {
        Random random = new Random(3);
        for (int round = 0; round < 200; round++) {
            String text = randomText(random);

            assertThat(decode(("\uFEFF" + text).getBytes(Charset.forName(charsetName)), UTF_8, random))
                    .isEqualTo(text.lines().filter(line -> !line.isEmpty()).toList());
        }
    }

    @Test
    void anyChunkingNamesTheSameBadLine() {
        Random random = new Random(2);
        for (int round = 0; round < 500; round++) {
            String before = randomText(random) + "x";
            Charset charset = round % 2 == 0 ? UTF_8 : Charset.forName("GB18030");
            byte[] body = Bytes.concat(before.getBytes(charset), new byte[] {(byte) 0xFF, '\n', 'y', 'z'});

            assertThatThrownBy(() -> decode(body, charset, random))
                    .hasMessageStartingWith("Line " + before.lines().count() + ":");
        }
    }

    private static String randomText(Random random) {
        return random.ints(random.nextInt(40), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private static List<String> decode(byte[] body, Charset charset, Random random) {
        List<String> lines = new ArrayList<>();
        Decoder decoder = new LineDecoder(new BodyText(charset), 1_000, line -> new ProducerRecord<>("t", line));
        RecordSink sink = record -> lines.add(new String(record.value(), UTF_8));
        for (int at = 0, next; at < body.length; at = next) {
            next = Math.min(body.length, at + random.nextInt(8));
            decoder.feed(Arrays.copyOfRange(body, at, next), false, sink);
        }
        decoder.feed(new byte[0], true, sink);
        return lines;
    }
}
