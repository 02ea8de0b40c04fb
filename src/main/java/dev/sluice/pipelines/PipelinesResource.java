package dev.sluice.pipelines;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.access.Access;
import dev.sluice.access.Caller;
import dev.sluice.definitions.Origin;
import dev.sluice.definitions.Precondition;
import dev.sluice.pipelines.definition.PipelineChanges;
import dev.sluice.pipelines.definition.PipelineSettings;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.runtime.CustomPipeline;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/pipelines")
@Tag(name = "Pipelines")
@Produces(MediaType.APPLICATION_JSON)
public class PipelinesResource {
    private static final String DEFINITION =
            "{\"type\": \"word-count\", \"source\": \"posts\", \"target\": \"post-words\", \"window\": \"5m\"}";
    private static final String EXAMPLE = """
            {"name": "word-count", "origin": "api", "type": "word-count", "source": "streams-plaintext-input",
             "target": "streams-wordcount-output", "state": "RUNNING", "lag": 0, "throughput": 1200, "skipped": 2}""";

    private final Pipelines pipelines;
    private final PipelineViews views;
    private final PipelineAdministration administration;
    private final CustomPipeline custom;
    private final Access access;

    PipelinesResource(
            Pipelines pipelines,
            PipelineViews views,
            PipelineAdministration administration,
            CustomPipeline custom,
            Access access) {
        this.custom = custom;
        this.pipelines = pipelines;
        this.views = views;
        this.administration = administration;
        this.access = access;
    }

    public record PipelineList(List<PipelineView> pipelines) {}

    /** A type of Sluice's own, so that it is read strictly. {@link PipelineSettings} knows its fields. */
    public record PipelineBody(JsonNode json) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        public PipelineBody {}
    }

    @GET
    @Operation(summary = "The pipelines whose source and target the caller may read")
    public PipelineList list(RoutingContext request) {
        Caller caller = access.callerOf(request);
        pipelines.refreshUnlessAnyIsKnown();
        return new PipelineList(views.all(caller));
    }

    @GET
    @Path("{name}")
    @Operation(summary = "A pipeline's settings, state, statistics and topology")
    @APIResponse(
            responseCode = "200",
            content = @Content(schema = @Schema(implementation = PipelineView.class), example = EXAMPLE))
    public RestResponse<PipelineView> get(
            @RestPath @Parameter(example = "word-count") String name, RoutingContext request) {
        Caller caller = access.callerOf(request);
        if (custom.isNamed(name)) {
            return RestResponse.ok(views.ofCustom(caller));
        }
        Registration known = pipelines.require(name);
        known.requireReadableBy(caller);
        return RestResponse.ResponseBuilder.ok(views.of(known))
                .header(HttpHeaders.ETAG, Precondition.tagOf(known.revision()))
                .build();
    }

    @PUT
    @Path("{name}")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(summary = "Create or replace a pipeline")
    @Parameter(
            name = "rebuild",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.BOOLEAN),
            description = "Start again at the beginning of the source")
    @Parameter(
            name = "dryRun",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.BOOLEAN),
            description = "Store nothing, and show what it makes of the source's newest records")
    @RequestBody(content = @Content(schema = @Schema(type = SchemaType.OBJECT), example = DEFINITION))
    @APIResponse(responseCode = "200", content = @Content(schema = @Schema(implementation = PipelineView.class)))
    @APIResponse(responseCode = "201", content = @Content(schema = @Schema(implementation = PipelineView.class)))
    public Response put(
            @RestPath @Parameter(example = "trending") String name,
            @Nullable PipelineBody body,
            RoutingContext request) {
        Caller caller = access.callerOf(request);
        MultiMap given = Parameters.allowOnly(request.request(), List.of("rebuild", "dryRun"));
        boolean rebuild = Parameters.flag("rebuild", given.get("rebuild"));
        refuseCustom(name);
        if (body == null || !(body.json() instanceof ObjectNode json)) {
            throw Problem.invalidRequest("The body must be a JSON object such as " + DEFINITION);
        }
        PipelineSettings settings = new PipelineSettings(name, Origin.API, json);
        if (Parameters.flag("dryRun", given.get("dryRun"))) {
            return Response.ok(administration.dryRun(settings, caller).getBytes())
                    .build();
        }
        boolean created = administration.put(settings, rebuild, caller, Precondition.of(request.request()));
        Registration stored = pipelines.require(name);
        return Response.status(created ? Response.Status.CREATED : Response.Status.OK)
                .header(HttpHeaders.LOCATION, created ? "/api/pipelines/" + name : null)
                .header(HttpHeaders.ETAG, Precondition.tagOf(stored.revision()))
                .entity(views.of(stored))
                .build();
    }

    @DELETE
    @Path("{name}")
    @Operation(summary = "Delete a pipeline with its rows. Its source and target stay")
    public void delete(@RestPath String name, RoutingContext request) {
        Caller caller = access.callerOf(request);
        Parameters.allowOnly(request.request(), List.of());
        refuseCustom(name);
        administration.delete(name, caller, Precondition.of(request.request()));
    }

    private void refuseCustom(String name) {
        if (custom.isNamed(name)) {
            throw PipelineChanges.configured(name);
        }
    }
}
