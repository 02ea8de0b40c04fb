package dev.sluice.pipelines;

import dev.sluice.access.Access;
import dev.sluice.access.Caller;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.RecordedWordRules;
import dev.sluice.pipelines.runtime.PipelineMonitor;
import dev.sluice.pipelines.runtime.Restores;
import dev.sluice.pipelines.runtime.Status;
import dev.sluice.pipelines.runtime.StreamsRunner;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyDescription;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/api/pipelines")
@Tag(name = "Pipelines")
@Produces(MediaType.APPLICATION_JSON)
public class PipelinesResource {
    private static final String EXAMPLE = """
            {"name": "word-count", "type": "word-count", "source": "streams-plaintext-input",
             "target": "streams-wordcount-output", "state": "RUNNING", "lag": 0, "throughput": 1200, "skipped": 2}""";

    private final Pipelines pipelines;
    private final StreamsRunner runner;
    private final PipelineMonitor monitor;
    private final Restores restores;
    private final TopologyDescription topology;
    private final RecordedWordRules wordRules;
    private final Access access;

    PipelinesResource(
            Pipelines pipelines,
            StreamsRunner runner,
            PipelineMonitor monitor,
            Restores restores,
            Topology topology,
            RecordedWordRules wordRules,
            Access access) {
        this.wordRules = wordRules;
        this.pipelines = pipelines;
        this.runner = runner;
        this.monitor = monitor;
        this.restores = restores;
        this.topology = topology.describe();
        this.access = access;
    }

    public record PipelineList(List<PipelineView> pipelines) {}

    @GET
    @Operation(summary = "The pipelines whose target the caller may read")
    public PipelineList list(RoutingContext request) {
        Caller caller = access.callerOf(request);
        return new PipelineList(describe(pipelines.all().stream()
                .filter(pipeline -> pipeline.isReadableBy(caller))
                .toList()));
    }

    @GET
    @Path("{name}")
    @Operation(summary = "A pipeline's settings, state, figures and topology")
    @APIResponse(
            responseCode = "200",
            content = @Content(schema = @Schema(implementation = PipelineView.class), example = EXAMPLE))
    public PipelineView get(@RestPath @Parameter(example = "word-count") String name, RoutingContext request) {
        Pipeline pipeline = pipelines.require(name);
        pipeline.requireReadableBy(access.callerOf(request));
        return describe(List.of(pipeline)).get(0);
    }

    private List<PipelineView> describe(List<Pipeline> shown) {
        Status status = runner.status();
        Map<String, PipelineMonitor.Reading> readings = shown.isEmpty() ? Map.of() : monitor.readNow();
        return shown.stream()
                .map(pipeline -> PipelineView.of(
                        pipeline,
                        wordRules.of(pipeline),
                        status,
                        Optional.ofNullable(readings.get(pipeline.name())),
                        restores.of(pipeline),
                        TopologyNode.of(pipeline, topology)))
                .toList();
    }
}
