package dev.sluice.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RevisionsTest {
    /** Writers propose from views that are out of date, and compaction removes any of the records with a tombstone. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aReplicaThatReadsTheCompactedLogAgreesWithOneThatSawEveryRecord(long seed) {
        Random random = new Random(seed);
        Revisions live = new Revisions();
        Map<String, Definition> compacted = new LinkedHashMap<>();
        List<Boolean> outcomes = new ArrayList<>();
        for (int writer = 0; writer < 300; writer++) {
            String name = "name" + random.nextInt(3);
            long seen = live.find("kind", name).map(Definition::revision).orElse(0L);
            Definition proposal = new Definition(
                    "kind",
                    name,
                    Math.max(1, seen + 1 - random.nextInt(3)),
                    1,
                    random.nextInt(5) == 0,
                    JsonNodeFactory.instance.objectNode().put("writer", writer));
            outcomes.add(live.add("key" + writer, proposal));
            compacted.put("key" + writer, proposal);
            live.obsoleteKeys().stream().filter(key -> random.nextBoolean()).forEach(key -> {
                live.add(key, null);
                compacted.remove(key);
            });

            Revisions newcomer = new Revisions();
            compacted.forEach(newcomer::add);
            assertThat(newcomer.all("kind")).isEqualTo(live.all("kind"));
        }
        assertThat(outcomes).contains(true, false);
        assertThat(compacted).hasSizeLessThan(20);
    }

    @Test
    void theEnvelopeIsWhatUsersHaveStored() {
        String stored = "{\"version\":1,\"kind\":\"pipeline\",\"name\":\"a\",\"revision\":3,\"deleted\":false,"
                + "\"content\":{\"x\":1}}";

        assertThat(Envelope.read(stored).map(Envelope::write)).contains(stored);
        assertThat(Envelope.read(stored.replace("\"version\":1", "\"more\":[],\"version\":2"))
                        .map(Definition::isFromLaterRelease))
                .contains(true);
        assertThat(List.of("", "[]", "{}", "{", "null"))
                .allMatch(text -> Envelope.read(text).isEmpty());
    }
}
