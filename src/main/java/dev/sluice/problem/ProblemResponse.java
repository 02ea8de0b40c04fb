package dev.sluice.problem;

import com.google.common.base.Throwables;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.Map;
import org.jboss.logging.Logger;

/** A problem as it goes over HTTP. */
public final class ProblemResponse {
    public static final String MEDIA_TYPE = "application/problem+json";
    private static final Logger LOG = Logger.getLogger(ProblemResponse.class);

    private ProblemResponse() {}

    public static JsonObject body(Problem problem) {
        int status = problem.code().status();
        JsonObject body = new JsonObject()
                .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
                .put("status", status)
                .put("code", problem.code().code())
                .put("detail", problem.detail());
        problem.members().forEach(body::put);
        return body;
    }

    public static Map<String, String> headers(Problem problem) {
        if (problem.code() == ErrorCode.UNAUTHENTICATED) {
            return Map.of("WWW-Authenticate", "Bearer realm=\"Sluice\"");
        }
        return problem.code().isTemporary() ? Map.of("Retry-After", "1") : Map.of();
    }

    /** The problem behind a failure. Any other failure is a fault of ours: it is logged, and the caller sees a 500. */
    public static Problem problemOf(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof Problem problem) {
                return problem;
            }
        }
        LOG.error("Unexpected failure", failure);
        return new Problem(ErrorCode.INTERNAL_ERROR, "Sluice failed unexpectedly; its log has the cause");
    }

    /** Answers from outside a resource method, where no exception mapper runs. */
    public static void send(HttpServerResponse response, Problem problem) {
        headers(problem).forEach(response::putHeader);
        response.setStatusCode(problem.code().status())
                .putHeader("Content-Type", MEDIA_TYPE)
                .end(body(problem).toBuffer());
    }
}
