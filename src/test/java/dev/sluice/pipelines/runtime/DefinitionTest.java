package dev.sluice.pipelines.runtime;

import static dev.sluice.pipelines.definition.Configured.wordCount;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipelines.definition.Pipeline;
import io.vertx.core.json.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionTest {
    /** In users' topics. */
    private static final Definition STORED = Json.decodeValue("""
            {"name": "word-count", "generation": 2, "settings": {"type": "word-count", "source": "in", "partitions": "4",
             "tokenizer": "unicode", "field": "none", "stop-words": "1 words, sha256 b9776d7ddf459c9a",
             "max-word-bytes": "255", "window": "PT5M", "timestamps": "record"}}""", Definition.class);

    private static Pipeline changed(String setting) {
        return wordCount("generation=2", "stop-words=the", "window=5m", setting);
    }

    @ParameterizedTest
    @ValueSource(strings = {"window=300s", "stop-words=THE", "target=elsewhere", "retention=2h", "grace=0s"})
    void allowsAChangeThatKeepsCountsComparable(String setting) {
        assertThat(Definition.of(changed(setting)).settings()).containsAllEntriesOf(STORED.settings());
        assertThat(STORED.objectionTo(changed(setting))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tokenizer=ascii",
                "window=1m",
                "window=",
                "source=other",
                "partitions=8",
                "field=/text",
                "stop-words=a",
                "max-word-bytes=9",
                "timestamps=wall-clock"
            })
    void refusesAChangeThatWouldMixCountsAndSaysHowToRebuild(String setting) {
        assertThat(STORED.objectionTo(changed(setting)).orElseThrow())
                .startsWith("sluice.pipelines.word-count." + setting.split("=")[0] + " was ")
                .contains("sluice.pipelines.word-count.generation=3");
    }

    @Test
    void aGenerationKeepsTheWordRulesThatItBeganWith() {
        assertThat(STORED.wordRulesVersion()).isEqualTo(1);
        assertThat(Definition.of(wordCount()).wordRulesVersion()).isEqualTo(2);
        assertThat(new Definition("word-count", 1, Map.of("word-rules", "99"))
                        .objectionTo(wordCount())
                        .orElseThrow())
                .contains("later release");
    }

    @Test
    void generationsOnlyRise() {
        assertThat(STORED.objectionTo(wordCount("generation=3", "tokenizer=ascii")))
                .isEmpty();
        assertThat(STORED.objectionTo(changed("generation=1")).orElseThrow()).contains("already run as generation 2");
    }
}
