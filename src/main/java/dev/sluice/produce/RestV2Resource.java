package dev.sluice.produce;

import com.google.common.collect.ImmutableMap;
import dev.sluice.json.JsonBuffer;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import dev.sluice.produce.body.Body;
import dev.sluice.produce.body.Decoder;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import dev.sluice.record.RecordReader;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** The produce call of the Kafka REST v2 API, for clients such as Fluent Bit and Grafana. */
@Path("/topics/{topic}")
@Tag(name = "Kafka REST v2")
public class RestV2Resource {
    private static final String JSON = "application/vnd.kafka.json.v2+json";
    private static final String REPLY = "application/vnd.kafka.v2+json";
    private static final String EXAMPLE = "{\"records\":[{\"key\":\"host-1\",\"value\":{\"log\":\"started\"}}]}";
    private static final byte[] NO_ERROR = JsonBuffer.ascii(",\"error_code\":null,\"error\":null}");
    private static final Map<String, Format> FORMATS = ImmutableMap.of(
            JSON,
            BasicFormat.JSON,
            "application/vnd.kafka.binary.v2+json",
            BasicFormat.BINARY,
            "application/vnd.kafka.text.v2+json",
            BasicFormat.STRING);

    private final Writer writer;
    private final WriteMemory memory;
    private final WriteConfig.Limits limits;

    RestV2Resource(Writer writer, WriteMemory memory, WriteConfig config) {
        this.memory = memory;
        this.writer = writer;
        this.limits = config.writes();
    }

    @POST
    @Operation(summary = "Write records")
    @RequestBody(content = @Content(mediaType = JSON, example = EXAMPLE))
    public CompletionStage<Void> writeToTopic(@RestPath String topic, RoutingContext call) {
        return write(topic, null, call);
    }

    @POST
    @Path("/partitions/{partition}")
    @Operation(summary = "Write records to one partition")
    @RequestBody(content = @Content(mediaType = JSON, example = EXAMPLE))
    public CompletionStage<Void> writeToPartition(
            @RestPath String topic, @RestPath String partition, RoutingContext call) {
        return write(topic, partition, call);
    }

    private CompletionStage<Void> write(String topic, @Nullable String partition, RoutingContext call) {
        HttpServerResponse response = call.response().putHeader("Content-Type", REPLY);
        return Future.succeededFuture(call)
                .compose(request -> send(topic, partition, request))
                .map(receipt -> Buffer.buffer(receipt.appendOffsets(new JsonBuffer(256).raw('{'), NO_ERROR)
                        .raw('}')
                        .take()))
                .otherwise(failure -> refuse(Writer.problemOf(failure, topic), call))
                .onSuccess(reply -> memory.holdUntil(response.end(reply), topic, reply.length()))
                .<Void>mapEmpty()
                .toCompletionStage();
    }

    private Future<Receipt> send(String topic, @Nullable String partition, RoutingContext call) {
        writer.authorize(call, topic);
        Body body = Body.of(call.request(), limits);
        Format format = FORMATS.get(body.type());
        if (format == null) {
            throw body.notOneOf(FORMATS.keySet());
        }
        Formats formats = new Formats(format, format);
        WriteOptions options = new WriteOptions(
                topic,
                WriteOptions.Mode.SYNC,
                false,
                formats,
                null,
                WriteOptions.partitionOf(partition),
                TraceContext.of(call.request()));
        Decoder decoder =
                body.batch(new RecordReader(topic, formats, RecordReader.Dialect.REST_V2, limits.maxJsonDepth()));
        return writer.write(call.request(), options, decoder, Progress.IGNORED);
    }

    private static Buffer refuse(Problem problem, RoutingContext call) {
        int status = problem.code().status();
        BodyPump.discardRest(call.request());
        ProblemResponse.headers(problem).forEach(call.response().setStatusCode(status)::putHeader);
        JsonObject error = new JsonObject()
                .put("error_code", status * 100 + (problem.code() == ErrorCode.PARTITION_NOT_FOUND ? 2 : 1))
                .put("message", problem.detail());
        problem.members().forEach(error::put);
        return error.toBuffer();
    }
}
