package dev.sluice.produce;

import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import dev.sluice.produce.body.Body;
import dev.sluice.produce.body.Decoder;
import dev.sluice.record.TopicFormats;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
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
import org.jspecify.annotations.Nullable;

/**
 * Reads the body and answers through Vert.x itself, which gives back-pressure in both directions. The class has the same
 * path as the other resources on topics, because Quarkus rebuilds its router for each call that matches another first.
 */
@Path("/api/topics")
@Tag(name = "Records")
public class WriteResource {
    private static final List<String> PARAMETERS =
            List.of("mode", "atomic", "partitioner", "partition", "key", "keyFormat", "valueFormat");

    private final Writer writer;
    private final WriteMemory memory;
    private final TopicFormats formats;
    private final WriteConfig.Limits limits;

    WriteResource(Writer writer, WriteMemory memory, TopicFormats formats, WriteConfig config) {
        this.writer = writer;
        this.memory = memory;
        this.formats = formats;
        this.limits = config.writes();
    }

    @POST
    @Path("/{topic}/records")
    @Operation(summary = "Write records")
    @Parameter(name = "mode", in = ParameterIn.QUERY, schema = @Schema(enumeration = {"sync", "callback", "async"}))
    @Parameter(name = "atomic", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.BOOLEAN))
    @Parameter(
            name = "partitioner",
            in = ParameterIn.QUERY,
            schema = @Schema(enumeration = {"murmur2", "crc32", "hashcode", "modulo", "round-robin"}))
    @Parameter(name = "partition", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.INTEGER))
    @Parameter(name = "key", in = ParameterIn.QUERY, schema = @Schema(type = SchemaType.STRING))
    @Parameter(
            name = "keyFormat",
            in = ParameterIn.QUERY,
            schema = @Schema(enumeration = {"auto", "string", "json", "long", "binary", "java"}))
    @Parameter(
            name = "valueFormat",
            in = ParameterIn.QUERY,
            schema = @Schema(enumeration = {"auto", "string", "json", "long", "binary", "java"}))
    @RequestBody(
            content = {
                @Content(
                        mediaType = Body.JSON,
                        example = "{\"records\":[{\"key\":\"order-7\",\"value\":{\"total\":1.10}}]}"),
                @Content(mediaType = Body.NDJSON, example = "{\"value\":\"first\"}\n{\"value\":\"second\"}"),
                @Content(mediaType = Body.TEXT, example = "In the beginning\nwas the word"),
                @Content(mediaType = Body.BYTES, schema = @Schema(type = SchemaType.STRING, format = "binary"))
            })
    @APIResponse(
            responseCode = "200",
            description = "Every record is stored",
            content =
                    @Content(
                            mediaType = Body.JSON,
                            example = "{\"count\":1,\"offsets\":[{\"partition\":0,\"offset\":7}]}"))
    @APIResponse(responseCode = "202", description = "Every record is accepted (mode=async)")
    public CompletionStage<Void> write(@RestPath String topic, RoutingContext call) {
        Future<Void> written;
        try {
            writer.authorize(call, topic);
            MultiMap query = Parameters.allowOnly(call.request(), PARAMETERS);
            written = write(optionsOf(topic, query, call.request()), query.get("key"), call);
        } catch (Problem refused) {
            written = Future.failedFuture(refused);
        }
        return written.recover(failure -> {
                    BodyPump.discardRest(call.request());
                    return Future.failedFuture(Writer.problemOf(failure, topic));
                })
                .toCompletionStage();
    }

    private Future<Void> write(WriteOptions options, @Nullable String key, RoutingContext call) {
        Decoder decoder = Decoders.of(Body.of(call.request(), limits), options, key);
        HttpServerResponse response = call.response();
        if (options.mode() == WriteOptions.Mode.CALLBACK) {
            CallbackLines lines = new CallbackLines(options, response, memory);
            return writer.write(call.request(), options, decoder, lines).transform(result -> {
                if (result.succeeded()) {
                    return lines.finish();
                }
                BodyPump.discardRest(call.request());
                return lines.finishWith(Writer.problemOf(result.cause(), options.topic()));
            });
        }
        return writer.write(call.request(), options, decoder, Progress.IGNORED).map(receipt -> {
            boolean async = options.mode() == WriteOptions.Mode.ASYNC;
            Buffer reply = async ? Buffer.buffer("{\"count\":" + receipt.accepted() + "}") : receipt.toJson();
            response.setStatusCode(async ? 202 : 200)
                    .putHeader(io.vertx.core.http.HttpHeaders.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
            memory.holdUntil(response.end(reply), options.topic(), reply.length());
            return null;
        });
    }

    private WriteOptions optionsOf(String topic, MultiMap query, HttpServerRequest request) {
        return new WriteOptions(
                topic,
                Parameters.choice(
                        "mode", Objects.requireNonNullElse(query.get("mode"), "sync"), WriteOptions.Mode.class),
                Parameters.flag("atomic", query.get("atomic")),
                formats.of(topic, query.get("keyFormat"), query.get("valueFormat")),
                query.get("partitioner"),
                WriteOptions.partitionOf(query.get("partition")),
                TraceContext.of(request));
    }
}
