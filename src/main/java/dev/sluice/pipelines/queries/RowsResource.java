package dev.sluice.pipelines.queries;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.access.Access;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.store.RowQuery;
import dev.sluice.pipelines.store.RowResult;
import dev.sluice.pipelines.store.RowView;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.smallrye.common.annotation.Blocking;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.ParameterIn;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

@Path("/api/pipelines/{name}/rows")
@Tag(name = "Pipelines")
@Produces(MediaType.APPLICATION_JSON)
public class RowsResource {
    private static final String EXAMPLE =
            "{\"rows\": [{\"key\": \"/p/1\", \"value\": {\"orders\": 3, \"revenue\": 59.70}}]}";

    private final BuiltInPipelines pipelines;
    private final RowQueries queries;
    private final RowMemory memory;
    private final CatchUp catchUp;
    private final Access access;

    RowsResource(BuiltInPipelines pipelines, RowQueries queries, RowMemory memory, CatchUp catchUp, Access access) {
        this.pipelines = pipelines;
        this.queries = queries;
        this.memory = memory;
        this.catchUp = catchUp;
        this.access = access;
    }

    /**
     * Some of a pipeline's rows.
     *
     * @param cursor with {@code end}, for a page
     * @param from with {@code to}, the time that rows of windows cover
     * @param current answers a wait
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record RowList(
            List<RowView> rows,
            @Nullable String cursor,
            @Nullable Boolean end,
            @Nullable Instant from,
            @Nullable Instant to,
            @Nullable Boolean current) {}

    @GET
    @Blocking
    @Operation(summary = "One row, its series over windows, the highest rows, or a page of all")
    @Parameter(
            name = "key",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            description = "Only this row")
    @Parameter(
            name = "series",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.BOOLEAN),
            description = "With key: a row for each window")
    @Parameter(
            name = "top",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.INTEGER),
            description = "So many of the highest rows, 1000 at most")
    @Parameter(
            name = "by",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            description = "The measure that ranks them; by default the first")
    @Parameter(
            name = "prefix",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            description = "Only the keys that start so")
    @Parameter(
            name = "limit",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.INTEGER),
            description = "The most rows of a page")
    @Parameter(
            name = "cursor",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            description = "From the page before")
    @Parameter(
            name = "from",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            description = WindowRanges.FROM)
    @Parameter(
            name = "to",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            description = WindowRanges.TO)
    @Parameter(
            name = "wait",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.INTEGER),
            description = CatchUp.WAIT)
    @APIResponse(
            responseCode = "200",
            content = @Content(schema = @Schema(implementation = RowList.class), example = EXAMPLE))
    public CompletionStage<RowList> rows(
            @RestPath @Parameter(example = "word-count") String name, RoutingContext request) {
        MultiMap given = Parameters.allowOnly(request.request(), RowParameters.NAMES);
        RowQuery first = new RowParameters(given, withRows(name, request)).toQuery();
        return catchUp.answer(
                () -> withRows(name, request), given.get("wait"), request, (pipeline, reached, current) -> {
                    // The pipeline may have been rebuilt during the wait.
                    RowQuery query = current == null ? first : new RowParameters(given, pipeline).toQuery();
                    RowResult result = memory.inTurn(
                            pipeline, query, request, () -> queries.ask(pipeline, query, reached, request));
                    return listOf(result, query, pipeline, current);
                });
    }

    private static RowList listOf(RowResult result, RowQuery query, Pipeline pipeline, @Nullable Boolean current) {
        List<RowView> rows = result.rows().stream()
                .map(row -> query.kind() == RowQuery.Kind.SERIES
                        ? RowView.inSeries(row, pipeline)
                        : RowView.of(row, pipeline))
                .toList();
        boolean page = query.kind() == RowQuery.Kind.PAGE;
        String lastKey =
                rows.isEmpty() ? query.after() : rows.get(rows.size() - 1).key();
        return new RowList(
                rows,
                page
                        ? Optional.ofNullable(lastKey)
                                .map(RowParameters::cursorAfter)
                                .orElse("")
                        : null,
                page ? !result.more() : null,
                WindowRanges.start(query.range(), result),
                WindowRanges.end(query.range()),
                current);
    }

    /** What one replica asks of another, with the caller's credentials. */
    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(hidden = true)
    public RowResult forReplica(@RestPath String name, RowQueries.@Nullable Share share, RoutingContext request) {
        Pipeline pipeline = withRows(name, request);
        if (share == null || !share.fits(pipeline)) {
            throw Problem.invalidRequest("This call serves other replicas; rows are read with GET");
        }
        return memory.forReplica(pipeline, share.query(), request, () -> queries.askLocally(pipeline, share));
    }

    private Pipeline withRows(String name, RoutingContext request) {
        Pipeline pipeline = pipelines.require(name, access.callerOf(request));
        if (!pipeline.hasRows()) {
            throw Problem.invalidRequest("The " + pipeline + " is a " + Parameters.spelling(pipeline.type())
                    + ", and only an aggregate, a table and a word-count have rows");
        }
        return pipeline;
    }
}
