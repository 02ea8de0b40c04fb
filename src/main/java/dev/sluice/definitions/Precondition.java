package dev.sluice.definitions;

import com.google.common.base.Splitter;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Optional;

/** A request's {@code If-Match} and {@code If-None-Match}. A definition's entity tag is its revision. */
public record Precondition(List<String> anyOf, List<String> noneOf) {
    public static Precondition of(HttpServerRequest request) {
        return new Precondition(tags(request, "If-Match"), tags(request, "If-None-Match"));
    }

    public static String tagOf(long revision) {
        return "\"" + revision + "\"";
    }

    /** A proxy that compresses replies makes their tags weak, and a shell takes their quotes away. */
    private static List<String> tags(HttpServerRequest request, String header) {
        return request.headers().getAll(header).stream()
                .flatMap(Splitter.on(',').trimResults()::splitToStream)
                .map(tag -> tag.replaceAll("^W/|\"", ""))
                .toList();
    }

    public void check(Optional<Definition> current) {
        Optional<Long> revision = current.filter(found -> !found.deleted()).map(Definition::revision);
        String state = revision.map(found -> "the ETag is " + tagOf(found)).orElse("there is no such definition");
        if (!anyOf.isEmpty() && !matches(anyOf, revision)) {
            throw new Problem(ErrorCode.PRECONDITION_FAILED, "If-Match does not hold: " + state);
        }
        if (matches(noneOf, revision)) {
            throw new Problem(ErrorCode.PRECONDITION_FAILED, "If-None-Match does not hold: " + state);
        }
    }

    private static boolean matches(List<String> tags, Optional<Long> revision) {
        return revision.isPresent()
                && (tags.contains("*") || tags.contains(revision.get().toString()));
    }
}
