package dev.sluice.pipelines.runtime;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.runtime.StatisticsReader.Subject;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Samples the pipelines' statistics, for their throughput and their meters. */
@Singleton
public class PipelineMonitor {
    private static final Logger LOG = Logger.getLogger(PipelineMonitor.class);
    private static final Duration EVERY = Duration.ofSeconds(2);
    private static final int SAMPLES_KEPT = 5;

    private final StatisticsReader reader;
    private final Pipelines pipelines;
    private final PipelineSupervisor supervisor;
    private final CustomPipeline custom;
    private final ClusterWatch cluster;
    private final PipelineMeters meters;
    private final ScheduledExecutorService sampler =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("sluice-pipeline-monitor")
                    .setDaemon(true)
                    .build());
    /** Oldest first. */
    private volatile List<Sample> samples = List.of();

    private record Sample(long nanos, Map<String, Statistics> statistics) {}

    /** A pipeline's statistics now, and its source records a second over the last ten seconds or so. */
    public record Reading(Statistics statistics, long throughput) {}

    PipelineMonitor(
            StatisticsReader reader,
            Pipelines pipelines,
            PipelineSupervisor supervisor,
            CustomPipeline custom,
            ClusterWatch cluster,
            MeterRegistry registry) {
        this.reader = reader;
        this.pipelines = pipelines;
        this.supervisor = supervisor;
        this.custom = custom;
        this.cluster = cluster;
        meters = new PipelineMeters(registry);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The schedule ends with the executor.
    void start(@Observes StartupEvent event) {
        meters.update(statuses(), Map.of());
        sampler.scheduleWithFixedDelay(this::keepSample, EVERY.toMillis(), EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    void stop(@Observes ShutdownEvent event) {
        sampler.shutdownNow();
    }

    /** Of every pipeline on this replica, by name. */
    Map<String, Status> statuses() {
        Map<String, Status> all = new TreeMap<>();
        pipelines.all().forEach(known -> all.put(known.name(), supervisor.statusOf(known)));
        if (custom.exists()) {
            all.put(Pipeline.CUSTOM, custom.status());
        }
        return all;
    }

    private void keepSample() {
        try {
            Map<String, Status> statuses = statuses();
            Sample sample = sample(statuses.keySet());
            meters.update(statuses, sample.statistics());
            samples = Stream.concat(samples.stream().skip(samples.size() == SAMPLES_KEPT ? 1 : 0), Stream.of(sample))
                    .toList();
        } catch (RuntimeException | Error fault) {
            // Thrown, it would end the schedule.
            LOG.error("Reading the pipelines' statistics failed, and goes on", fault);
        }
    }

    private Sample sample(Collection<String> names) {
        List<Subject> subjects = new ArrayList<>();
        for (String name : names) {
            pipelines
                    .find(name)
                    .flatMap(Registration::stored)
                    .map(Subject::of)
                    .or(() -> customSubject().filter(own -> own.name().equals(name)))
                    .ifPresent(subjects::add);
        }
        return new Sample(
                System.nanoTime(),
                subjects.isEmpty() || cluster.outage().isPresent() ? Map.of() : reader.read(subjects));
    }

    private Optional<Subject> customSubject() {
        return custom.topics().map(topics -> new Subject(Pipeline.CUSTOM, custom.group(), topics.consumed(), null));
    }

    /** By name, of those that can be had. Empty, without a wait, while the cluster is known not to answer. Blocks. */
    public Map<String, Reading> readNow(Collection<String> names) {
        Sample now = sample(names);
        Sample then = samples.stream().findFirst().orElse(now);
        long nanos = Math.max(EVERY.toNanos(), now.nanos() - then.nanos());
        Map<String, Reading> readings = new HashMap<>();
        now.statistics().forEach((name, statistics) -> {
            long before = samples.stream()
                    .flatMap(sample -> Stream.ofNullable(sample.statistics().get(name)))
                    .findFirst()
                    .orElse(statistics)
                    .processed();
            readings.put(
                    name,
                    new Reading(statistics, Math.max(0, Math.round((statistics.processed() - before) * 1e9 / nanos))));
        });
        return readings;
    }
}
