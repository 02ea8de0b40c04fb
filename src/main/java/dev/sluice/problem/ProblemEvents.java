package dev.sluice.problem;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.MediaType;

/** Problems as server-sent events. By its standard, an {@code EventSource} stops for good at any status but 200. */
public final class ProblemEvents {
    private static final int RETRY_MILLIS = 1_000;

    private ProblemEvents() {}

    public static boolean wantsEvents(HttpServerRequest request) {
        return Ascii.toLowerCase(Strings.nullToEmpty(request.getHeader("Accept")))
                .contains(MediaType.SERVER_SENT_EVENTS);
    }

    public static void startStream(HttpServerResponse response) {
        response.setChunked(true)
                .putHeader("Content-Type", MediaType.SERVER_SENT_EVENTS)
                .putHeader("Cache-Control", "no-store")
                .putHeader("X-Accel-Buffering", "no");
    }

    public static String event(Problem problem) {
        return "event: problem\ndata: " + ProblemResponse.body(problem).encode() + "\n\n";
    }

    /** Answers a request for events, if waiting may mend the problem, with a stream that its client will open again. */
    public static boolean sendIfTemporary(RoutingContext call, Problem problem) {
        if (!problem.code().isTemporary() || !wantsEvents(call.request())) {
            return false;
        }
        if (!call.response().closed()) {
            // To the letter of the standard, an event without an id on a new stream clears the client's last one.
            String lastId = call.request().getHeader("Last-Event-ID");
            startStream(call.response());
            call.response()
                    .end("retry: " + RETRY_MILLIS + "\n" + (lastId == null ? "" : "id: " + lastId + "\n")
                            + event(problem));
        }
        return true;
    }
}
