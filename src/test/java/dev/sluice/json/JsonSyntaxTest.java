package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class JsonSyntaxTest {
    private static final List<String> PIECES = List.of(
            "{", "}", "[", "]", "[", "]", ",", ":", "\"", "\"a\"", "\"a\":", " ", "\n", "\t", "\0", "\f", "\\", "\\n",
            "\\u00e9", "\\u12", "\\x", "é", "0", "1", "-", "+", ".", "e", "E", "true", "fals", "null", "{}", "/", "'");

    @Test
    void acceptsExactlyWhatJacksonDoes() {
        Random random = new Random(5);
        int accepted = 0;
        for (int round = 0; round < 300_000; round++) {
            String middle = random.ints(random.nextInt(6), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            String text = List.of("%s", "[%s]", "{\"k\":%s}", "{%s}", "\"%s\"")
                    .get(round % 5)
                    .replace("%s", middle);
            byte[] json = text.getBytes(UTF_8);
            boolean valid = jacksonAccepts(json);

            assertThat(Json.isOneValue(json)).as(text).isEqualTo(valid);
            accepted += valid ? 1 : 0;
        }
        assertThat(accepted).isGreaterThan(50_000);
    }

    private static boolean jacksonAccepts(byte[] json) {
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException malformed) {
            return false;
        }
    }
}
