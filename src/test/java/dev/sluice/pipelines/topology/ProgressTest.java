package dev.sluice.pipelines.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipelines.definition.Configured;
import dev.sluice.pipelines.topology.Progress.Figure;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.streams.processor.internals.ProcessorMetadata;
import org.junit.jupiter.api.Test;

class ProgressTest {
    /** In users' consumer groups: generation 1 has had offsets 0 to 6, two of them empty. */
    private static final String STORED =
            "AgAAAYvP5WgAAAAABQAAAARzZWVuAAAAAAAAAAcAAAAJOGY2YTc4ODlnAAAAAAAAAAEAAAAJOGY2YTc4"
                    + "ODluAAAAAAAAAAcAAAAJOGY2YTc4ODlwAAAAAAAAAAcAAAAJOGY2YTc4ODllAAAAAAAAAAI=";

    @Test
    void readsWhatEarlierReleasesCommitted() {
        Progress progress = Progress.committed(Configured.wordCount(), new OffsetAndMetadata(8, STORED));

        assertThat(progress.get(Figure.NEXT_OFFSET)).isEqualTo(8);
        assertThat(progress.get(Figure.PROCESSED)).isEqualTo(7);
        assertThat(progress.get(Figure.EMPTY)).isEqualTo(2);
    }

    @Test
    void aNewGenerationStartsAtTheBeginning() {
        Progress progress = Progress.committed(Configured.wordCount("generation=2"), new OffsetAndMetadata(8, STORED));

        assertThat(progress.get(Figure.NEXT_OFFSET)).isZero();
        assertThat(progress.get(Figure.PROCESSED)).isZero();
    }

    @Test
    void passesOverWhatItHasHad() {
        ProcessorMetadata metadata = new ProcessorMetadata();
        Progress first = new Progress(Configured.wordCount(), metadata);
        first.advanceOver(41);
        first.save(metadata);

        Progress resumed = new Progress(Configured.wordCount(), metadata);

        assertThat(LongStream.of(0, 41, 42).filter(resumed::advanceOver)).containsExactly(42L);
    }
}
