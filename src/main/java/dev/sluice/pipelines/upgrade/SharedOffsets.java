package dev.sluice.pipelines.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.internals.CommitMetadata;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.position.Position;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * The offsets of the one group in which format version 1 ran all pipelines. Those on one source shared its offset, and
 * each kept its own place in that offset's metadata, under eight digits of its name's hash and a letter.
 */
record SharedOffsets(Map<TopicPartition, OffsetAndMetadata> commits) {
    private static final Map<Statistic, String> LETTERS = Map.of(
            Statistic.PROCESSED, "p",
            Statistic.EMPTY, "e",
            Statistic.DEAD_LETTERS, "d",
            Statistic.LONG_WORDS, "w",
            Statistic.LATE, "l",
            Statistic.EVENT_TIME, "t");

    /** Leaves out the partitions that the generation had yet to start. The source matters only where an operator set its offsets. */
    Map<TopicPartition, Progress> of(Generation generation, Optional<String> source) {
        String id = Hashing.sha256()
                .hashString(generation.pipeline(), UTF_8)
                .toString()
                .substring(0, 8);
        Map<TopicPartition, Progress> places = new HashMap<>();
        commits.forEach((partition, commit) -> {
            CommitMetadata metadata = CommitMetadata.of(commit);
            ToLongFunction<String> number = name -> Objects.requireNonNullElse(metadata.get(name), 0L);
            boolean started = number.applyAsLong(id + "g") == generation.number();
            Progress progress;
            if (partition.topic().equals(generation.sumsTopic())
                    || (metadata.get("seen") == null && source.equals(Optional.of(partition.topic())))) {
                progress = Progress.at(commit.offset());
            } else if (started && number.applyAsLong(id + "n") > 0) {
                progress = new Progress(nextOf(id, number, commit));
            } else {
                return;
            }
            if (started) {
                LETTERS.forEach((statistic, letter) -> progress.add(statistic, number.applyAsLong(id + letter)));
                progress.add(Statistic.MISSED, number.applyAsLong(id.substring(1)));
            }
            places.put(partition, progress);
        });
        return places;
    }

    private static Position nextOf(String id, ToLongFunction<String> number, OffsetAndMetadata commit) {
        long next = number.applyAsLong(id + "n");
        long seen = number.applyAsLong("seen");
        Uuid topicId = new Uuid(number.applyAsLong("H"), number.applyAsLong("L"));
        // Without a topic id, it was left to the committed offset to pass the transaction markers at the end.
        if (topicId.equals(Uuid.ZERO_UUID) && next >= seen) {
            next = Math.max(next, commit.offset());
        }
        int epoch = (int) number.applyAsLong("E") - 1;
        return new Position(topicId, next, epoch >= 0 && next <= seen ? Optional.of(epoch) : Optional.empty());
    }
}
