package dev.sluice.replicas;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A request for another replica, on behalf of a caller.
 *
 * @param uri the path and query, encoded
 * @param authorization the caller's own header, so that the other replica applies the caller's grants
 * @param timeout how long a living replica may take to answer
 */
public record ReplicaCall(
        HttpMethod method,
        String uri,
        @Nullable Buffer json,
        @Nullable String authorization,
        Duration timeout) {
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(15);

    public static ReplicaCall get(RoutingContext original, String uri) {
        return new ReplicaCall(HttpMethod.GET, uri, null, authorizationOf(original), USUAL_TIMEOUT);
    }

    public static ReplicaCall post(RoutingContext original, String uri, Buffer json) {
        return new ReplicaCall(HttpMethod.POST, uri, json, authorizationOf(original), USUAL_TIMEOUT);
    }

    /** For a call that waits on purpose. */
    public ReplicaCall allowing(Duration more) {
        return new ReplicaCall(method, uri, json, authorization, timeout.plus(more));
    }

    private static @Nullable String authorizationOf(RoutingContext request) {
        return request.request().getHeader("Authorization");
    }

    /** Leaves the credentials out. */
    @Override
    public String toString() {
        return method + " " + uri;
    }
}
