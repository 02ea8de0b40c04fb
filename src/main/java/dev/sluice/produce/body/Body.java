package dev.sluice.produce.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.net.MediaType;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import dev.sluice.produce.WriteConfig;
import dev.sluice.record.RecordReader;
import io.vertx.core.http.HttpServerRequest;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** What a request's headers say of its body, and the decoders for it. */
public record Body(String type, Charset charset, long declaredLength, WriteConfig.Limits limits) {
    public static final String JSON = "application/json";
    public static final String NDJSON = "application/x-ndjson";
    public static final String TEXT = "text/plain";
    public static final String BYTES = "application/octet-stream";

    public static Body of(HttpServerRequest request, WriteConfig.Limits limits) {
        String encoding = request.getHeader(io.vertx.core.http.HttpHeaders.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw unsupported(
                    "Content-Encoding " + Problem.quote(encoding) + " is not supported; send the body as it is");
        }
        String length = request.getHeader(io.vertx.core.http.HttpHeaders.CONTENT_LENGTH);
        long declared = length == null ? 0 : Parameters.number("Content-Length", length, 0, Long.MAX_VALUE);
        String header = Strings.nullToEmpty(request.getHeader(io.vertx.core.http.HttpHeaders.CONTENT_TYPE));
        if (header.indexOf(';') < 0) {
            return new Body(Ascii.toLowerCase(header), UTF_8, declared, limits);
        }
        try {
            MediaType parsed = MediaType.parse(CharMatcher.anyOf("; ").trimTrailingFrom(header));
            return new Body(
                    parsed.withoutParameters().toString(), parsed.charset().or(UTF_8), declared, limits);
        } catch (IllegalArgumentException | IllegalStateException unknown) {
            throw unsupported("Content-Type " + Problem.quote(header) + " is malformed, or names an unknown charset");
        }
    }

    public Problem notOneOf(Collection<String> types) {
        return unsupported("Content-Type must be one of " + types + ", not " + Problem.quote(type));
    }

    /** For {@code {"records":[...]}}. */
    public Decoder batch(RecordReader reader) {
        BodyText text = new BodyText(charset);
        return new WholeBodyDecoder(
                declaredLength,
                limits.maxBodySize().asLongValue(),
                (body, sink) -> reader.readBatch(text.whole(body), sink));
    }

    /** For one record a line. */
    public Decoder recordLines(RecordReader reader) {
        return lines(line -> isBlank(line) ? null : reader.readOne(line));
    }

    public Decoder lines(Function<byte[], @Nullable ProducerRecord<byte[], byte[]>> reader) {
        return new LineDecoder(new BodyText(charset), limits.maxLineSize().asLongValue(), reader);
    }

    /** For a body that is one value. */
    public Decoder whole(Function<byte[], ProducerRecord<byte[], byte[]>> reader) {
        return new WholeBodyDecoder(
                declaredLength, limits.maxBodySize().asLongValue(), (body, sink) -> sink.accept(reader.apply(body)));
    }

    private static boolean isBlank(byte[] line) {
        for (byte character : line) {
            if (character != ' ' && character != '\t') {
                return false;
            }
        }
        return true;
    }

    private static Problem unsupported(String detail) {
        return new Problem(ErrorCode.UNSUPPORTED_MEDIA_TYPE, detail);
    }
}
