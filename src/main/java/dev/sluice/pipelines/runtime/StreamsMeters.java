package dev.sluice.pipelines.runtime;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.streams.KafkaStreams;

/**
 * Exports Streams' own metrics of an application, its threads and its tasks, under the names that Micrometer's binder
 * gives them. That binder adds hundreds for each client, which would outweigh a small pipeline.
 */
final class StreamsMeters {
    private static final Set<String> GROUPS = Set.of("stream-metrics", "stream-thread-metrics", "stream-task-metrics");

    private final String pipeline;
    private final MeterRegistry registry;
    private final List<Meter> exported = new ArrayList<>();
    private volatile boolean outdated;
    private boolean closed;

    StreamsMeters(String pipeline, MeterRegistry registry) {
        this.pipeline = pipeline;
        this.registry = registry;
    }

    /** For a stream thread, which must not wait for the application's locks. */
    void outdate() {
        outdated = true;
    }

    synchronized void update(KafkaStreams streams) {
        if (outdated && !closed) {
            outdated = false;
            removeAll();
            streams.metrics().forEach((name, metric) -> {
                if (GROUPS.contains(name.group()) && metric.metricValue() instanceof Number) {
                    exported.add(export(name, metric));
                }
            });
        }
    }

    private Meter export(MetricName given, Metric metric) {
        String name = ("kafka-" + given.group().replace("metrics", "") + given.name()).replace('-', '.');
        Tags tags = Tags.of("pipeline", pipeline);
        for (Map.Entry<String, String> tag : given.tags().entrySet()) {
            tags = tags.and(tag.getKey().replace('-', '.'), tag.getValue());
        }
        return name.endsWith("total")
                ? FunctionCounter.builder(name, metric, StreamsMeters::valueOf)
                        .tags(tags)
                        .register(registry)
                : Gauge.builder(name, metric, StreamsMeters::valueOf).tags(tags).register(registry);
    }

    private static double valueOf(Metric metric) {
        return ((Number) metric.metricValue()).doubleValue();
    }

    private void removeAll() {
        exported.forEach(registry::remove);
        exported.clear();
    }

    synchronized void close() {
        closed = true;
        removeAll();
    }
}
