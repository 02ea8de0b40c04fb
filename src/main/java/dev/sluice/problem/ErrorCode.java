package dev.sluice.problem;

import java.util.Locale;

/** Every way a call can fail. {@link #code()} is part of the API: add to this list, never rename. */
public enum ErrorCode {
    INVALID_REQUEST(400),
    INVALID_RECORD(400),
    INVALID_TOPIC(400),
    INVALID_CONFIG(400),
    INVALID_CURSOR(400),
    INVALID_TOKEN(400),
    UNAUTHENTICATED(401),
    FORBIDDEN(403),
    BROKER_REFUSED(403),
    NOT_FOUND(404),
    TOPIC_NOT_FOUND(404),
    PARTITION_NOT_FOUND(404),
    GROUP_NOT_FOUND(404),
    PIPELINE_NOT_FOUND(404),
    METHOD_NOT_ALLOWED(405),
    NOT_ACCEPTABLE(406),
    REQUEST_TIMEOUT(408),
    TOPIC_EXISTS(409),
    TOPIC_IN_USE(409),
    GROUP_NOT_EMPTY(409),
    GROUP_CONFLICT(409),
    REBUILD_NEEDED(409),
    PIPELINE_CONFLICT(409),
    CONFIGURED(409),
    CURSOR_EXPIRED(410),
    PRECONDITION_FAILED(412),
    BODY_TOO_LARGE(413),
    RECORD_TOO_LARGE(413),
    UNSUPPORTED_MEDIA_TYPE(415),
    LIMIT_EXCEEDED(422),
    OVERLOADED(429),
    INTERNAL_ERROR(500),
    CLUSTER_UNAVAILABLE(503),
    REPLICA_UNAVAILABLE(503),
    PIPELINE_UNAVAILABLE(503),
    FORMAT_UNAVAILABLE(503),
    ISSUER_UNAVAILABLE(503),
    SHUTTING_DOWN(503);

    private final int status;

    ErrorCode(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }

    public String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether the same call is likely to work shortly. */
    public boolean isTemporary() {
        return status == 429 || status == 503;
    }
}
