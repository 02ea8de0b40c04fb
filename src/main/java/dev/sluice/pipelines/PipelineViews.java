package dev.sluice.pipelines;

import com.google.common.collect.Iterables;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.definitions.Origin;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.runtime.CustomPipeline;
import dev.sluice.pipelines.runtime.PipelineMonitor;
import dev.sluice.pipelines.runtime.PipelineMonitor.Reading;
import dev.sluice.pipelines.runtime.PipelineSupervisor;
import dev.sluice.pipelines.runtime.Status;
import dev.sluice.pipelines.runtime.StreamsApplication;
import dev.sluice.pipelines.topology.TopologyTopics;
import dev.sluice.problem.Parameters;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes pipelines to those who may read their topics. Blocks. */
@Singleton
record PipelineViews(
        Pipelines pipelines, PipelineSupervisor supervisor, CustomPipeline custom, PipelineMonitor monitor) {

    List<PipelineView> all(Caller caller) {
        List<Registration> shown = pipelines.all().stream()
                .filter(known -> known.isReadableBy(caller))
                .toList();
        boolean withCustom = custom.exists() && customTopics().allMatch(topic -> caller.may(Permission.READ, topic));
        Map<String, Reading> readings = monitor.readNow(Stream.concat(
                        shown.stream().map(Registration::name),
                        withCustom ? Stream.of(Pipeline.CUSTOM) : Stream.empty())
                .toList());
        List<PipelineView> views = new ArrayList<>();
        shown.forEach(known -> views.add(of(known, readings)));
        if (withCustom) {
            views.add(ofCustom(readings));
        }
        views.sort(Comparator.comparing(PipelineView::name));
        return views;
    }

    PipelineView of(Registration known) {
        return of(known, monitor.readNow(List.of(known.name())));
    }

    PipelineView ofCustom(Caller caller) {
        customTopics().forEach(topic -> caller.require(Permission.READ, topic));
        return ofCustom(monitor.readNow(List.of(Pipeline.CUSTOM)));
    }

    private PipelineView of(Registration known, Map<String, Reading> readings) {
        Optional<Pipeline> pipeline = Optional.ofNullable(known.pipeline());
        Optional<Reading> reading = Optional.ofNullable(readings.get(known.name()));
        Status status = supervisor.statusOf(known);
        return new PipelineView(
                known.name(),
                Parameters.spelling(known.settings().origin()),
                pipeline.map(Pipeline::type).map(Parameters::spelling).orElse(null),
                pipeline.map(Pipeline::source).orElse(null),
                pipeline.map(Pipeline::target).orElse(null),
                null,
                null,
                pipeline.map(PipelineView.Settings::of).orElse(null),
                status.state(),
                status.reason(),
                reading.map(found -> found.statistics().lag()).orElse(null),
                reading.map(PipelineView.Counters::of).orElse(null),
                supervisor
                        .applicationOf(known.name())
                        .flatMap(StreamsApplication::restore)
                        .orElse(null),
                known.settings().json(),
                supervisor.topologyOf(known.name()).map(TopologyNode::of).orElse(List.of()));
    }

    private PipelineView ofCustom(Map<String, Reading> readings) {
        Optional<TopologyTopics> topics = custom.topics();
        List<String> sources = topics.map(found -> List.copyOf(found.sources())).orElse(List.of());
        List<String> targets = topics.map(found -> List.copyOf(found.targets())).orElse(List.of());
        Status status = custom.status();
        return new PipelineView(
                Pipeline.CUSTOM,
                Parameters.spelling(Origin.CONFIGURATION),
                "custom",
                Iterables.getFirst(sources, null),
                Iterables.getFirst(targets, null),
                sources,
                targets,
                null,
                status.state(),
                status.reason(),
                Optional.ofNullable(readings.get(Pipeline.CUSTOM))
                        .map(found -> found.statistics().lag())
                        .orElse(null),
                null,
                custom.application().flatMap(StreamsApplication::restore).orElse(null),
                null,
                custom.describe().map(TopologyNode::of).orElse(List.of()));
    }

    private Stream<String> customTopics() {
        return custom.topics().stream()
                .flatMap(topics -> Stream.concat(topics.sources().stream(), topics.targets().stream()));
    }
}
