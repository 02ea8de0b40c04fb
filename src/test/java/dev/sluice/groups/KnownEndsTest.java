package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.position.Position;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class KnownEndsTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);
    private static final Uuid OLD = new Uuid(1, 1);
    private static final Uuid NEW = new Uuid(2, 2);
    private static final Duration REMEMBERED = Duration.ofNanos(100);

    private final KnownEnds ends = new KnownEnds(() -> {});

    @Test
    void aRememberedIdDoesNotHideANewTopic() {
        ends.learn(PARTITION, end(OLD, 5), 1_010, REMEMBERED);
        ends.learn(PARTITION, end(NEW, 5), 1_000);
        ends.learn(PARTITION, end(OLD, 5), 1_020, REMEMBERED);

        assertThat(ends.of(PARTITION)).isEqualTo(end(NEW, 5));
    }

    @Test
    void theLatestQuestionCountsWhicheverIsAnsweredLast() {
        ends.learn(PARTITION, end(NEW, 5), 1_000);
        ends.learn(PARTITION, end(NEW, 7), 1_020, REMEMBERED);
        ends.learn(PARTITION, end(NEW, 6), 1_010);

        assertThat(ends.of(PARTITION)).isEqualTo(end(NEW, 7));
    }

    private static Position end(Uuid topicId, long offset) {
        return new Position(topicId, offset, Optional.empty());
    }
}
