package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ImmutableList;
import dev.sluice.testing.Kafka;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Lines that tell which of them is lost or repeated. */
final class Lines {
    private Lines() {}

    static List<String> numbered(String text, int count) {
        return IntStream.range(0, count).mapToObj(index -> text + " " + index).toList();
    }

    /** For a topic with one partition. */
    static void awaitExactly(Kafka kafka, String topic, Iterable<String> lines) {
        List<String> expected = ImmutableList.copyOf(lines);
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(() -> {
                    List<String> found = kafka.readValues(topic);
                    assertThat(found.size()).isEqualTo(expected.size());
                    assertThat(found).isEqualTo(expected);
                });
    }
}
