package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.sluice.testing.Reply;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonEscapesTest {
    private static final int[] CHARACTERS =
            "\"\\/\b\f\n\r\t\0u0nüß€😀".codePoints().toArray();

    @Test
    void givesBackWhateverJacksonEscaped() throws JsonProcessingException {
        ObjectWriter plain = Reply.JSON.writer();
        ObjectWriter eager =
                plain.withFeatures(JsonWriteFeature.ESCAPE_NON_ASCII, JsonWriteFeature.ESCAPE_FORWARD_SLASHES);
        Random random = new Random(12);
        for (int round = 0; round < 2_000; round++) {
            int[] chosen = random.ints(random.nextInt(12), 0, CHARACTERS.length)
                    .map(index -> CHARACTERS[index])
                    .toArray();
            String text = new String(chosen, 0, chosen.length);
            byte[] json = (random.nextBoolean() ? plain : eager).writeValueAsBytes(List.of(text));

            assertThat(JsonEscapes.resolve(json)).contains("[\"" + text + "\"]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"C:\\new", "\"\\", "[\"\\x\"]", "[\"\\u12\"]", "[\"\\u12g4\"]", ""})
    void leavesAloneWhatIsNotJson(String text) {
        assertThat(JsonEscapes.resolve(text.getBytes(UTF_8))).isEmpty();
    }
}
