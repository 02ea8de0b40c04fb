package dev.sluice.legacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.sluice.access.Access;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.nio.charset.Charset;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/config/translate")
@Tag(name = "Kafka 0.8")
public class TranslateResource {
    private final Access access;
    private final long maxFileSize;

    TranslateResource(Access access, LegacyConfig config) {
        this.access = access;
        this.maxFileSize = config.maxFileSize().asLongValue();
    }

    @POST
    @Consumes(MediaType.TEXT_PLAIN)
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(summary = "Translates a Kafka 0.8 properties file for today's client")
    @RequestBody(
            content =
                    @Content(
                            mediaType = MediaType.TEXT_PLAIN,
                            schema = @Schema(type = SchemaType.STRING),
                            example =
                                    "metadata.broker.list=broker:9092\nrequest.required.acks=-1\ncompression.codec=2"))
    public Translation translate(
            @Parameter(required = true, schema = @Schema(enumeration = {"producer", "consumer"})) @RestQuery @Nullable
                    String client,
            @Context RoutingContext request,
            @Context HttpHeaders headers,
            byte[] file) {
        // No topic is touched, so any caller may.
        access.callerOf(request);
        Parameters.allowOnly(request.request(), List.of("client"));
        Client kind = Parameters.choice("client", Strings.nullToEmpty(client), Client.class);
        if (file.length > maxFileSize) {
            throw new Problem(
                    ErrorCode.BODY_TOO_LARGE,
                    "The file has more than " + maxFileSize + " bytes, the limit in sluice.legacy.max-file-size");
        }
        return Translator.translate(kind, PropertiesFile.parse(new String(file, charsetOf(headers.getMediaType()))));
    }

    private static Charset charsetOf(@Nullable MediaType type) {
        String name = type == null ? null : type.getParameters().get(MediaType.CHARSET_PARAMETER);
        try {
            return name == null ? UTF_8 : Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw new Problem(
                    ErrorCode.UNSUPPORTED_MEDIA_TYPE, "There is no charset " + Problem.quote(String.valueOf(name)));
        }
    }
}
