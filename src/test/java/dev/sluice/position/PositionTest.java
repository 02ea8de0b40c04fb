package dev.sluice.position;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins the stored format. */
class PositionTest {
    private static final Uuid TOPIC = Uuid.fromString("b7tRS7h4TJ2Vt43Dp85v2A");

    @Test
    void aCommitHoldsTheTopicAndTheEpoch() {
        OffsetAndMetadata stored = new OffsetAndMetadata(7, "sluice-topic-id=b7tRS7h4TJ2Vt43Dp85v2A epoch=3");

        assertThat(new Position(TOPIC, 7, Optional.of(3)).toCommit()).isEqualTo(stored);
        assertThat(Position.committed(stored)).isEqualTo(new Position(TOPIC, 7, Optional.of(3)));
        assertThat(Position.committed(stored).belongsTo(Uuid.randomUuid())).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "another client's", "sluice-topic-id=short"})
    void anyOtherCommitFitsEveryTopic(String metadata) {
        Position position = Position.committed(new OffsetAndMetadata(7, Optional.of(3), metadata));

        assertThat(position).isEqualTo(new Position(Uuid.ZERO_UUID, 7, Optional.of(3)));
        assertThat(position.belongsTo(TOPIC)).isTrue();
    }
}
