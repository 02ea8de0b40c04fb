package dev.sluice.pipelines.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipelines.definition.Configured;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.topology.Progress.Figure;
import dev.sluice.position.Position;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.processor.internals.ProcessorMetadata;
import org.apache.kafka.streams.processor.internals.TopicPartitionMetadata;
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
    void sixteenPipelinesWithEveryFigureFitInACommit() {
        ProcessorMetadata metadata = new ProcessorMetadata();
        for (int index = 0; index < 16; index++) {
            Progress progress = new Progress(pipe("p" + index), metadata);
            Arrays.stream(Figure.values()).forEach(figure -> progress.raise(figure, 1));
            progress.save();
        }

        assertThat(new TopicPartitionMetadata(1, metadata).encode()).hasSizeBetween(4_000, 4_096);
    }

    @Test
    void keepsTheTopicAndTheEpochOfItsOffset() {
        ProcessorMetadata metadata = new ProcessorMetadata();
        Position position = new Position(Uuid.randomUuid(), 100, Optional.of(0));

        at(position, "pipe", metadata);

        assertThat(new Progress(pipe("pipe"), metadata).next()).isEqualTo(position);
    }

    @Test
    void aRewindAlsoMovesThePipelinesThatAreDisabled() {
        ProcessorMetadata metadata = new ProcessorMetadata();
        Uuid topic = Uuid.randomUuid();
        at(new Position(topic, 20, Optional.empty()), "behind", metadata);
        at(new Position(topic, 90, Optional.empty()), "ahead", metadata);
        Progress running = at(new Position(topic, 100, Optional.empty()), "running", metadata);

        running.follow(new Bundle.Jump(true, 50, 0));
        running.save();

        assertThat(Stream.of("behind", "ahead", "running")
                        .map(name -> new Progress(pipe(name), metadata).next().offset()))
                .containsExactly(20L, 50L, 50L);
    }

    @Test
    void missesOnlyWhatItHadNotHad() {
        Progress progress = at(new Position(Uuid.randomUuid(), 100, Optional.empty()), "pipe", new ProcessorMetadata());

        progress.follow(new Bundle.Jump(false, 10, 50));
        assertThat(progress.get(Figure.MISSED)).isZero();
        progress.follow(new Bundle.Jump(false, 60, 90));
        assertThat(progress.get(Figure.MISSED)).isEqualTo(50);
    }

    private static Progress at(Position position, String name, ProcessorMetadata metadata) {
        Progress progress = new Progress(pipe(name), metadata);
        progress.reach(position);
        progress.save();
        return progress;
    }

    private static Pipeline pipe(String name) {
        return Configured.pipelines(Configured.pipeline(name, "pipe", "in", "out"))
                .get(0);
    }

    @Test
    void passesOverWhatItHasHad() {
        ProcessorMetadata metadata = new ProcessorMetadata();
        Progress first = new Progress(Configured.wordCount(), metadata);
        first.advanceOver(41);
        first.save();

        Progress resumed = new Progress(Configured.wordCount(), metadata);

        assertThat(LongStream.of(0, 41, 42).filter(resumed::advanceOver)).containsExactly(42L);
    }
}
