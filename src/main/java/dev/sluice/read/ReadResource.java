package dev.sluice.read;

import com.google.common.base.Strings;
import dev.sluice.access.Access;
import dev.sluice.access.Permission;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.ProblemEvents;
import dev.sluice.record.Formats;
import dev.sluice.record.PageLimits;
import dev.sluice.record.TopicFormats;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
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

@Path("/api/topics")
@Tag(name = "Records")
public class ReadResource {
    private static final String EXAMPLE =
            "{\"records\":[{\"topic\":\"orders\",\"partition\":0,\"offset\":7,\"timestamp\":1700000000000,"
                    + "\"key\":\"order-7\",\"value\":{\"total\":1.10},\"headers\":[]}],\"cursor\":\"...\",\"end\":true,\"scanned\":1,\"remaining\":0}";

    private final Access access;
    private final TopicFormats formats;
    private final Reads reads;
    private final Pages pages;
    private final PageSender sender;

    ReadResource(Access access, TopicFormats formats, Reads reads, Pages pages, PageSender sender) {
        this.access = access;
        this.formats = formats;
        this.reads = reads;
        this.pages = pages;
        this.sender = sender;
    }

    @GET
    @Path("/{topic}/records")
    @Operation(summary = "Read a page of records, or with Accept: text/event-stream follow the topic")
    @Parameter(name = "from", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.STRING), example = "earliest")
    @Parameter(
            name = "partition",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.ARRAY, implementation = Integer.class))
    @Parameter(name = "cursor", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.STRING))
    @Parameter(name = "limit", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.INTEGER), example = "500")
    @Parameter(
            name = "wait",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.INTEGER),
            description = "Milliseconds")
    @Parameter(name = "key", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.STRING))
    @Parameter(name = "contains", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.STRING))
    @Parameter(
            name = "where",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            description = "A CEL expression, such as value.total > 100")
    @Parameter(name = "keyFormat", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.STRING), example = "auto")
    @Parameter(
            name = "valueFormat",
            in = ParameterIn.QUERY,
            schema = @Schema(type = SchemaType.STRING),
            example = "auto")
    @APIResponse(responseCode = "200", content = @Content(mediaType = MediaType.APPLICATION_JSON, example = EXAMPLE))
    public CompletionStage<Void> read(@RestPath String topic, RoutingContext call) {
        access.callerOf(call).require(Permission.READ, topic);
        MultiMap given = Parameters.allowOnly(call.request(), Query.PARAMETERS);
        Formats chosen = formats.of(topic, given.get("keyFormat"), given.get("valueFormat"));
        return Query.of(topic, given, chosen, call.vertx())
                .toCompletionStage()
                .thenCompose(query -> answer(query, given, call));
    }

    private CompletionStage<Void> answer(Query query, MultiMap given, RoutingContext call) {
        HttpServerRequest request = call.request();
        int limit = PageLimits.records(given.get("limit"));
        int wait = PageLimits.waitMillis(given.get("wait"));
        if (ProblemEvents.wantsEvents(request)) {
            String resumeAt = request.getHeader("Last-Event-ID");
            Query resumed = Strings.isNullOrEmpty(resumeAt) ? query : query.from(Cursor.parse(query.topic(), resumeAt));
            return EventStreams.open(reads, resumed, call).toCompletionStage();
        }
        return sender.send(pages.read(query, limit, wait), call);
    }
}
