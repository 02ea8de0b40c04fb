package dev.sluice.pipelines.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.steps.Progress;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class SharedOffsetsTest {
    /** In users' consumer groups: generation 1 of "word-count" has had offsets 0 to 6, two of them empty. */
    private static final String STORED =
            "AgAAAYvP5WgAAAAABQAAAARzZWVuAAAAAAAAAAcAAAAJOGY2YTc4ODlnAAAAAAAAAAEAAAAJOGY2YTc4"
                    + "ODluAAAAAAAAAAcAAAAJOGY2YTc4ODlwAAAAAAAAAAcAAAAJOGY2YTc4ODllAAAAAAAAAAI=";

    private static final TopicPartition SOURCE = new TopicPartition("in", 0);
    private static final TopicPartition SUMS = new TopicPartition("app-word-count-1-sums-repartition", 0);
    private static final TopicPartition RESET = new TopicPartition("reset", 0);
    private static final SharedOffsets OFFSETS = new SharedOffsets(Map.of(
            SOURCE, new OffsetAndMetadata(8, STORED), SUMS, new OffsetAndMetadata(3), RESET, new OffsetAndMetadata(5)));

    @Test
    void readsWhatEarlierReleasesCommitted() {
        Map<TopicPartition, Progress> places = OFFSETS.of(new Generation("app", "word-count", 1), Optional.of("in"));

        assertThat(places).containsOnlyKeys(SOURCE, SUMS);
        assertThat(places.get(SOURCE).toNumbers())
                .containsAllEntriesOf(Map.of("next", 8L, "processed", 7L, "empty", 2L));
        assertThat(places.get(SUMS).next().offset()).isEqualTo(3);
    }

    @Test
    void anotherGenerationOrPipelineHasNoPlaceThere() {
        assertThat(OFFSETS.of(new Generation("app", "word-count", 2), Optional.of("in")))
                .isEmpty();
        assertThat(OFFSETS.of(new Generation("app", "pipe", 1), Optional.of("in")))
                .isEmpty();
    }

    @Test
    void anOffsetThatAnOperatorSetHoldsForEveryPipelineOnThatSource() {
        assertThat(OFFSETS.of(new Generation("app", "pipe", 1), Optional.of("reset"))
                        .get(RESET)
                        .next()
                        .offset())
                .isEqualTo(5);
    }
}
