package dev.sluice.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JavaSerdeTest {
    private static final AtomicBoolean GADGET_RAN = new AtomicBoolean();

    record Line(BigDecimal price, DayOfWeek day, int[] counts) implements Serializable {}

    record Order(UUID id, List<Line> lines, Map<String, Long> totals, Set<String> tags, ZonedDateTime placed)
            implements Serializable {}

    record Link(Link next, Object anything) implements Serializable {}

    static class Gadget implements Serializable {
        private void readObject(ObjectInputStream in) {
            GADGET_RAN.set(true);
        }
    }

    @Test
    void readsWhatTheFieldsOfTheClassNeed() {
        Order order = new Order(
                new UUID(1, 2),
                List.of(new Line(new BigDecimal("1.10"), DayOfWeek.MONDAY, new int[] {1})),
                new LinkedHashMap<>(Map.of("a", 1L)),
                new HashSet<>(Set.of("x")),
                ZonedDateTime.parse("2027-01-02T10:00+01:00[Europe/Paris]"));

        assertThat(throughBytes(Order.class, order)).usingRecursiveComparison().isEqualTo(order);
    }

    @Test
    void anotherClassNeverRuns() {
        assertThatThrownBy(() -> throughBytes(Link.class, new Link(null, new Gadget())))
                .hasMessageContaining("another class");

        assertThat(GADGET_RAN).isFalse();
    }

    @Test
    void depthIsLimited() {
        Link deep = Stream.iterate(new Link(null, null), next -> new Link(next, null))
                .skip(30)
                .findFirst()
                .orElseThrow();

        assertThatThrownBy(() -> throughBytes(Link.class, deep)).hasMessageContaining("depth");
    }

    @Test
    void anArrayCannotAnnounceMoreThanItsBytesHold() {
        byte[] stored = new JavaSerializer<int[]>().serialize("t", new int[0]);
        ByteBuffer.wrap(stored).putInt(stored.length - Integer.BYTES, 500_000_000);

        assertThatThrownBy(() -> new JavaDeserializer<>(int[].class).deserialize("t", stored))
                .hasMessageContaining("size limit");
    }

    @Test
    void aTombstoneStaysOne() {
        assertThat(new JavaSerializer<Link>().serialize("t", null)).isNull();
        assertThat(new JavaDeserializer<>(Link.class).deserialize("t", null)).isNull();
    }

    private static <T> T throughBytes(Class<T> type, T value) {
        return new JavaDeserializer<>(type).deserialize("t", new JavaSerializer<T>().serialize("t", value));
    }
}
