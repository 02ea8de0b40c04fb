package dev.sluice.pipelines.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.runtime.Status.State;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Samples the pipelines' figures, for their throughput and their meters. */
@Singleton
public class PipelineMonitor {
    private static final Duration EVERY = Duration.ofSeconds(2);
    private static final int SAMPLES_KEPT = 5;

    private final FigureReader reader;
    private final StreamsRunner runner;
    private final ScheduledExecutorService sampler =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("sluice-pipeline-monitor")
                    .setDaemon(true)
                    .build());
    /** Oldest first. */
    private volatile List<Sample> samples = List.of();

    private volatile Map<String, Figures> lastKnown = Map.of();
    private volatile boolean unanswered;

    private record Sample(long nanos, Map<String, Figures> figures) {}

    /** A pipeline's figures now, and its source records a second over the last ten seconds or so. */
    public record Reading(Figures figures, long throughput) {}

    PipelineMonitor(FigureReader reader, StreamsRunner runner) {
        this.reader = reader;
        this.runner = runner;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The schedule ends with the executor.
    void start(@Observes StartupEvent event, Pipelines pipelines, MeterRegistry meters) {
        for (Pipeline pipeline : pipelines.all()) {
            Tags name = Tags.of("pipeline", pipeline.name());
            meters.gauge("sluice.pipeline.lag", name, this, meter(pipeline, Figures::lag));
            meters.more().counter("sluice.pipeline.records", name, this, meter(pipeline, Figures::processed));
            meters.more().counter("sluice.pipeline.missed", name, this, meter(pipeline, Figures::missed));
            Map.<String, ToLongFunction<Figures>>of(
                            "empty", figures -> figures.skips().empty(),
                            "dead-letter", figures -> figures.skips().deadLetters(),
                            "long-word", figures -> figures.skips().longWords(),
                            "late", figures -> figures.skips().late())
                    .forEach((reason, figure) -> meters.more()
                            .counter(
                                    "sluice.pipeline.skipped",
                                    name.and("reason", reason),
                                    this,
                                    meter(pipeline, figure)));
        }
        if (!pipelines.all().isEmpty()) {
            sampler.scheduleWithFixedDelay(this::keepSample, EVERY.toMillis(), EVERY.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    void stop(@Observes ShutdownEvent event) {
        sampler.shutdownNow();
    }

    private static ToDoubleFunction<PipelineMonitor> meter(Pipeline pipeline, ToLongFunction<Figures> figure) {
        return monitor -> figure.applyAsLong(monitor.lastKnown.getOrDefault(pipeline.name(), Figures.of(0, List.of())));
    }

    private void keepSample() {
        Optional<Sample> sample = sample();
        sample.ifPresent(taken -> lastKnown = taken.figures());
        unanswered = sample.isEmpty() && runner.hasRun();
        samples = Stream.concat(samples.stream().skip(samples.size() == SAMPLES_KEPT ? 1 : 0), sample.stream())
                .toList();
    }

    private Optional<Sample> sample() {
        if (runner.status().state() == State.STARTING) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Sample(System.nanoTime(), reader.read()));
        } catch (Problem unavailable) {
            return Optional.empty();
        }
    }

    /** By pipeline name. Empty, without a wait, while the cluster is known not to answer. Blocks. */
    public Map<String, Reading> readNow() {
        Map<String, Reading> readings = new HashMap<>();
        (unanswered ? Optional.<Sample>empty() : sample()).ifPresent(now -> {
            Sample then = samples.stream().findFirst().orElse(now);
            now.figures().forEach((name, figures) -> readings.put(name, new Reading(figures, rate(name, then, now))));
        });
        return readings;
    }

    private static long rate(String name, Sample then, Sample now) {
        long records = requireNonNull(now.figures().get(name)).processed()
                - requireNonNull(then.figures().get(name)).processed();
        return Math.max(0, Math.round(records * 1e9 / Math.max(EVERY.toNanos(), now.nanos() - then.nanos())));
    }
}
