package dev.sluice.groups.fetch;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;

/** What a consumer has received since a turn began, by its own metrics. */
final class Traffic {
    /** More than metadata and empty answers come to in a moment. */
    private static final int SIGN_OF_LIFE_BYTES = 256 * 1024;

    private static final int MANY_ANSWERS = 10;

    private final Metric bytes;
    private final Metric answers;
    private final Stopwatch sinceSignOfLife = Stopwatch.createStarted();
    private long bytesBefore;
    private long answersBefore;
    private long bytesAtSignOfLife;

    Traffic(Consumer<?, ?> consumer) {
        bytes = find(consumer, "consumer-metrics", "incoming-byte-total");
        answers = find(consumer, "consumer-fetch-manager-metrics", "fetch-total");
    }

    void restart() {
        bytesBefore = value(bytes);
        answersBefore = value(answers);
        bytesAtSignOfLife = 0;
        sinceSignOfLife.reset().start();
    }

    long bytes() {
        return value(bytes) - bytesBefore;
    }

    /** Whether fetch after fetch has been answered. */
    boolean isAnswered() {
        return value(answers) - answersBefore >= MANY_ANSWERS;
    }

    /** False while a large batch is still arriving over a slow link. */
    boolean isDeadFor(Duration time) {
        if (bytes() - bytesAtSignOfLife >= SIGN_OF_LIFE_BYTES) {
            bytesAtSignOfLife = bytes();
            sinceSignOfLife.reset().start();
        }
        return sinceSignOfLife.elapsed().compareTo(time) > 0;
    }

    private static Metric find(Consumer<?, ?> consumer, String group, String name) {
        return consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().group().equals(group)
                        && metric.metricName().name().equals(name))
                .findAny()
                .orElseThrow();
    }

    private static long value(Metric metric) {
        return ((Number) metric.metricValue()).longValue();
    }
}
