package dev.sluice.pipelines.queries;

import dev.sluice.access.Access;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.record.TopicReader;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/api/pipelines/{name}/dead-letters")
@Tag(name = "Pipelines")
public class DeadLettersResource {
    private static final String EXAMPLE = """
            {"records": [{"key": null, "value": "x", "reason": "The value is not JSON",
              "origin": {"topic": "posts", "partition": 0, "offset": 7, "timestamp": 1700000000000}}],
             "cursor": "...", "end": true}""";

    private final BuiltInPipelines pipelines;
    private final TopicReader reader;
    private final Access access;

    DeadLettersResource(BuiltInPipelines pipelines, TopicReader reader, Access access) {
        this.pipelines = pipelines;
        this.reader = reader;
        this.access = access;
    }

    @GET
    @Operation(
            summary = "A page of the records that a pipeline could not process",
            description = "It takes the parameters of a read.")
    @APIResponse(responseCode = "200", content = @Content(mediaType = MediaType.APPLICATION_JSON, example = EXAMPLE))
    public CompletionStage<Void> read(@RestPath @Parameter(example = "word-count") String name, RoutingContext call) {
        Caller caller = access.callerOf(call);
        return call.vertx()
                .executeBlocking(() -> pipelines.require(name, caller), false)
                .compose(pipeline -> Future.fromCompletionStage(reader.sendDeadLetters(
                        call,
                        pipeline.deadLetterTopic(),
                        pipeline.source(),
                        headers -> isOwn(headers, pipeline, caller))))
                .toCompletionStage();
    }

    /** The name may have been another team's, and the source may have changed. Letters of format version 1 have no generation. */
    private static boolean isOwn(Map<String, String> headers, Pipeline pipeline, Caller caller) {
        String generation = String.valueOf(pipeline.generation().number());
        return pipeline.name().equals(headers.get("pipeline"))
                && generation.equals(headers.getOrDefault("generation", generation))
                && caller.may(Permission.READ, headers.getOrDefault("topic", pipeline.source()));
    }
}
