package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.runtime.Status.State;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Each pipeline's meters, which come and go with it. */
final class PipelineMeters {
    private static final Map<String, ToLongFunction<Statistics.Skips>> SKIPS = Map.of(
            "empty",
            Statistics.Skips::empty,
            "dead-letter",
            Statistics.Skips::deadLetters,
            "long-word",
            Statistics.Skips::longWords,
            "late",
            Statistics.Skips::late,
            "missing-field",
            Statistics.Skips::missingField);

    private final MeterRegistry registry;
    private final Map<String, LastKnown> pipelines = new HashMap<>();

    private static final class LastKnown {
        private volatile Statistics statistics = Statistics.of(0, List.of());
        private volatile boolean failed;
    }

    PipelineMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    /** The statuses are those of all pipelines. One without statistics keeps its last. */
    synchronized void update(Map<String, Status> statuses, Map<String, Statistics> statistics) {
        for (String name : List.copyOf(pipelines.keySet())) {
            if (!statuses.containsKey(name)) {
                pipelines.remove(name);
                registry.getMeters().stream()
                        .filter(meter -> meter.getId().getName().startsWith("sluice.pipeline.")
                                && name.equals(meter.getId().getTag("pipeline")))
                        .forEach(registry::remove);
            }
        }
        statuses.forEach((name, status) -> {
            LastKnown last = pipelines.computeIfAbsent(name, this::register);
            last.failed = status.state() == State.FAILED;
            last.statistics = statistics.getOrDefault(name, last.statistics);
        });
    }

    private LastKnown register(String name) {
        LastKnown last = new LastKnown();
        Tags tags = Tags.of("pipeline", name);
        registry.gauge("sluice.pipeline.failed", tags, last, known -> known.failed ? 1 : 0);
        registry.gauge("sluice.pipeline.lag", tags, last, known -> known.statistics.lag());
        if (!name.equals(Pipeline.CUSTOM)) {
            registry.more().counter("sluice.pipeline.records", tags, last, known -> known.statistics.processed());
            registry.more().counter("sluice.pipeline.missed", tags, last, known -> known.statistics.missed());
            SKIPS.forEach((reason, count) -> registry.more()
                    .counter(
                            "sluice.pipeline.skipped",
                            tags.and("reason", reason),
                            last,
                            known -> count.applyAsLong(known.statistics.skips())));
        }
        return last;
    }
}
