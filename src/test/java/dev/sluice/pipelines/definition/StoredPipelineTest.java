package dev.sluice.pipelines.definition;

import static dev.sluice.pipelines.definition.Configured.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.definitions.Definition;
import io.vertx.core.json.Json;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredPipelineTest {
    /** In users' topics. */
    private static final ObjectNode CONTENT = Json.decodeValue("""
            {"origin": "configuration", "generation": 2, "wiredAt": 1700000000000,
             "fingerprint": {"type": "word-count", "source": "in", "partitions": "4", "tokenizer": "unicode", "field": "none",
               "stop-words": "1 words, sha256 b9776d7ddf459c9a", "max-word-bytes": "255", "window": "PT5M", "timestamps": "record"},
             "settings": {"type": "word-count", "source": "in", "target": "out", "window": "5m", "generation": "2",
               "stopWords": ["the"]}}""", ObjectNode.class);

    private static final StoredPipeline STORED = stored(false);

    private static StoredPipeline stored(boolean deleted) {
        return StoredPipeline.of(new Definition("pipeline", "word-count", 7, 1, deleted, CONTENT));
    }

    private static StoredPipeline change(StoredPipeline from, boolean rebuild, String setting) {
        Registration wanted = wordCount("generation=2", "stop-words=the", "window=5m", setting);
        return StoredPipeline.after(Optional.of(from), wanted.settings(), wanted.pipeline(), rebuild, 0);
    }

    @Test
    void theSameSettingsGiveTheSameContent() {
        assertThat(change(STORED, false, "window=5m").toDraft().content()).isEqualTo(CONTENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"window=300s", "stop-words=THE", "target=elsewhere", "retention=2h", "grace=0s"})
    void allowsAChangeThatKeepsCountsComparable(String setting) {
        assertThat(change(STORED, false, setting).generation()).isEqualTo(2);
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
                "timestamps=wall-clock",
                "where=offset > 1",
                "time=offset"
            })
    void refusesAChangeThatWouldMixCountsAndSaysHowToRebuild(String setting) {
        assertThatThrownBy(() -> change(STORED, false, setting))
                .hasMessageStartingWith("sluice.pipelines.word-count." + setting.split("=")[0] + " was ")
                .hasMessageContaining("sluice.pipelines.word-count.generation=3");
        assertThat(change(STORED, true, setting).generation()).isEqualTo(3);
    }

    @Test
    void aGenerationKeepsTheWordRulesThatItBeganWith() {
        assertThat(change(STORED, false, "grace=0s").read(Configured.NAMES).wordRulesVersion())
                .isEqualTo(1);
        assertThat(change(STORED, true, "grace=0s").read(Configured.NAMES).wordRulesVersion())
                .isEqualTo(2);
        assertThat(new Fingerprint(Map.of("word-rules", "99"))
                        .conflictWith(wordCount().pipeline(), setting -> setting)
                        .orElseThrow())
                .contains("later release");
    }

    @Test
    void generationsOnlyRise() {
        assertThat(change(STORED, false, "generation=5").generation()).isEqualTo(5);
        assertThat(change(stored(true), false, "generation=1").generation()).isEqualTo(3);
        assertThatThrownBy(() -> change(STORED, false, "generation=1"))
                .hasMessageContaining("already run as generation 2");
    }
}
