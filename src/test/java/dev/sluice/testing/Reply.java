package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** An HTTP answer. */
public record Reply(int status, java.net.http.HttpHeaders headers, byte[] body) {
    /** Keeps every digit of a number. */
    public static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(com.fasterxml.jackson.databind.cfg.JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    public String text() {
        return new String(body, UTF_8);
    }

    public JsonNode json() {
        try {
            return JSON.readTree(body);
        } catch (IOException malformed) {
            throw new AssertionError("Not JSON: " + text(), malformed);
        }
    }

    /** Asserts the status, and gives the body. */
    public JsonNode expect(int expected) {
        assertThat(status).as(this::text).isEqualTo(expected);
        return json();
    }

    public JsonNode ok() {
        return expect(200);
    }

    /** Asserts problem details with this status and code, whose detail holds the given words. */
    public JsonNode expectProblem(int expected, String code, String... inDetail) {
        JsonNode problem = expect(expected);
        assertThat(headers.firstValue("Content-Type").orElse("")).startsWith("application/problem+json");
        assertThat(problem.path("code").asText()).as(this::text).isEqualTo(code);
        assertThat(problem.path("detail").asText()).isNotBlank();
        for (String words : inDetail) {
            assertThat(problem.path("detail").asText()).contains(words);
        }
        if (expected == 429 || expected == 503) {
            assertThat(headers.firstValue("Retry-After")).isPresent();
        }
        return problem;
    }
}
