package dev.sluice.replicas;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;

/** Another replica's answer, whatever its status. */
public record ReplicaReply(int status, Buffer body) {

    /** The body of a success. Any other answer is thrown, as the problem that the other replica reported. */
    public Buffer bodyOrThrow() {
        if (status / 100 == 2) {
            return body;
        }
        JsonObject problem = problemDetails();
        throw Arrays.stream(ErrorCode.values())
                .filter(code -> code.code().equals(problem.getValue("code")))
                .map(code -> new Problem(code, problem.getString("detail", "")))
                .findAny()
                .orElseGet(() -> new Problem(ErrorCode.REPLICA_UNAVAILABLE, "Another replica answered " + status));
    }

    private JsonObject problemDetails() {
        try {
            return body.toJsonObject();
        } catch (DecodeException notFromSluice) {
            return new JsonObject();
        }
    }
}
