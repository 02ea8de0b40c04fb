package dev.sluice.produce;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.memory.Budget;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import dev.sluice.produce.body.Body;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The reply of {@code mode=callback}: a line for each record as the broker answers. The status goes out with the first
 * lines, so these are held back after a failure and until a transaction commits; the caller then gets a plain problem.
 */
final class CallbackLines implements Progress {
    /** Some clients read nothing until their upload is done. */
    private static final int MAX_UNREAD_BYTES = 8 << 20;

    private final String topic;
    private final HttpServerResponse response;
    private final Context context = Vertx.currentContext();
    private final boolean atomic;
    private final WriteMemory memory;
    private final Budget.Share withheld;
    private final StringBuilder lines = new StringBuilder();
    private boolean flushIsDue;
    private boolean failed;

    CallbackLines(WriteOptions options, HttpServerResponse response, WriteMemory memory) {
        this.memory = memory;
        this.withheld = memory.share(options.topic());
        this.topic = options.topic();
        this.atomic = options.atomic();
        this.response = response;
    }

    @Override
    public synchronized void answered(long index, RecordMetadata metadata, @Nullable Exception failure) {
        lines.append("{\"index\":").append(index);
        if (failure == null) {
            lines.append(",\"partition\":").append(metadata.partition());
            lines.append(",\"offset\":").append(metadata.offset()).append("}\n");
        } else {
            failed = true;
            JsonObject error = ProblemResponse.body(KafkaProblems.of(failure, KafkaProblems.topic(topic)));
            lines.append(",\"error\":").append(error.encode()).append("}\n");
        }
        if (!flushIsDue && !atomic) {
            flushIsDue = true;
            context.runOnContext(now -> flush());
        }
    }

    @Override
    public synchronized Future<Void> caughtUp() {
        if (atomic && lines.length() > MAX_UNREAD_BYTES) {
            return Future.failedFuture(new Problem(
                    ErrorCode.LIMIT_EXCEEDED,
                    "An atomic write holds its callback lines until it commits, and these are past " + MAX_UNREAD_BYTES
                            + " bytes; use mode=sync"));
        }
        withheld.overdrawTo(atomic ? lines.capacity() : 0);
        if (!response.headWritten() || response.closed() || !response.writeQueueFull()) {
            return Future.succeededFuture();
        }
        return Future.future(
                drained -> response.drainHandler(drained::tryComplete).closeHandler(drained::tryComplete));
    }

    Future<Void> finish() {
        flush();
        withheld.shrinkTo(0);
        response.end();
        return Future.succeededFuture();
    }

    /** Ends the lines with the problem if the status has gone out already, and otherwise fails with it. */
    Future<Void> finishWith(Problem problem) {
        withheld.shrinkTo(0);
        if (!response.headWritten()) {
            synchronized (this) {
                failed = true;
            }
            return Future.failedFuture(problem);
        }
        flush();
        response.write(
                new JsonObject().put("error", ProblemResponse.body(problem)).encode() + "\n");
        return finish();
    }

    private synchronized void flush() {
        flushIsDue = false;
        if (response.ended() || response.closed() || (failed && !response.headWritten())) {
            lines.setLength(0);
            return;
        }
        if (!response.headWritten()) {
            response.setChunked(true).putHeader("Content-Type", Body.NDJSON).setWriteQueueMaxSize(MAX_UNREAD_BYTES);
        }
        memory.holdUntil(response.write(lines.toString()), topic, lines.length());
        lines.setLength(0);
    }
}
