package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonBufferTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void textOfAnyLengthIsWrittenAsJacksonWritesIt(long seed) {
        Random random = new Random(seed);
        JsonBuffer json = new JsonBuffer(1);
        for (int round = 0; round < 6; round++) {
            StringBuilder expected = new StringBuilder();
            for (int part = random.nextInt(200); part > 0; part--) {
                String text = randomText(random);
                long number = random.nextLong() >> random.nextInt(Long.SIZE);
                json.string(text).raw(',').number(number);
                expected.append(TextNode.valueOf(text)).append(',').append(number);
            }
            byte[] bytes = expected.toString().getBytes(UTF_8);

            assertThat(json.size()).isEqualTo(bytes.length);
            assertThat(round % 2 == 0 ? json.take() : json.takeBuffer().getBytes())
                    .isEqualTo(bytes);
        }
    }

    private static String randomText(Random random) {
        return random.ints(random.nextInt(8), 0, 0x100)
                .mapToObj(character ->
                        (char) character + "x".repeat(random.nextInt(random.nextInt(20) == 0 ? 70_000 : 12)))
                .collect(Collectors.joining());
    }
}
