package dev.sluice.produce;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.memory.Budget;
import dev.sluice.produce.body.Decoder;
import dev.sluice.produce.send.Batch;
import dev.sluice.produce.send.Session;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to Kafka: chunks are decoded, admitted and sent as batches, and the answers collected. All of
 * it runs on the request's event loop, except decoding that may block.
 */
final class Write {
    /** An upload's records in flight: enough to keep the producer busy, and little enough to share the memory. */
    private static final long WINDOW = 8 << 20;
    /** Decoding more than this would hold up the event loop's other connections. */
    private static final long LARGE_BODY = 1 << 20;

    private static final int MOST_GROWTH = 8;

    private final WritePath path;
    private final Destination destination;
    private final Decoder decoder;
    private final Progress progress;
    private final Session session;
    private final String topic;
    private final boolean atomic;
    private final Budget.Share unsent;
    private final Receipt receipt;
    private final Context context = Vertx.currentContext();
    private long costInFlight;
    private boolean callerHasLeft;
    private @Nullable Promise<Void> nextAnswer;

    Write(WritePath path, Destination destination, Decoder decoder, Progress progress, Session session) {
        this.path = path;
        this.destination = destination;
        this.decoder = decoder;
        this.progress = progress;
        this.session = session;
        this.topic = destination.topic().name();
        this.atomic = destination.options().atomic();
        this.unsent = path.memory().share(topic);
        this.receipt = new Receipt(topic, !decoder.streams());
    }

    /** Gives the receipt when everything is stored, or in async mode accepted. Fails with a {@link Problem}. */
    Future<Receipt> run(HttpServerRequest request) {
        return reserve(0, WriteMemory.PATIENCE)
                .compose(reserved -> BodyPump.run(request, this::take))
                .transform(read -> {
                    unsent.shrinkTo(0);
                    if (read.failed()) {
                        receipt.fail(KafkaProblems.of(read.cause(), KafkaProblems.topic(topic)));
                    }
                    callerHasLeft = destination.options().mode() == WriteOptions.Mode.ASYNC && !receipt.failed();
                    Future<Receipt> settled = inFlightAtMost(0).compose(answered -> end());
                    return callerHasLeft ? Future.succeededFuture(receipt) : settled;
                });
    }

    private Future<Void> take(byte[] chunk, boolean last) {
        if (receipt.failed()) {
            return Future.failedFuture(receipt.problem());
        }
        Batch batch = new Batch(topic, receipt.accepted(), (index, record, metadata, failure) -> {
            destination.interceptors().onAcknowledgement(metadata, failure, record.headers());
            progress.answered(index, metadata, failure);
        });
        return decode(chunk, last, batch).transform(decoded -> {
            if (decoded.failed()) {
                // With the lines before a bad one stored, the caller can go on from the line that the problem names.
                Future<Void> before = decoder.streams() && !atomic ? send(batch) : Future.succeededFuture();
                return before.compose(sent -> Future.failedFuture(decoded.cause()));
            }
            return last
                    ? send(batch)
                    : send(batch).compose(sent -> inFlightAtMost(WINDOW)).compose(room -> progress.caughtUp());
        });
    }

    private Future<Void> decode(byte[] chunk, boolean last, Batch batch) {
        Runnable decoding = () -> decoder.feed(chunk, last, record -> {
            if (!decoder.streams()) {
                path.memory().checkRecordCount(batch.entries().size() + 1);
            }
            batch.add(destination.prepare(record));
        });
        boolean makesRecords = last || decoder.streams();
        if (makesRecords && (path.plugins().mayBlock(topic) || (last && decoder.held() > LARGE_BODY))) {
            return context.executeBlocking(Executors.callable(decoding), false).mapEmpty();
        }
        try {
            decoding.run();
            return Future.succeededFuture();
        } catch (RuntimeException refused) {
            return Future.failedFuture(refused);
        }
    }

    private Future<Void> send(Batch batch) {
        if (batch.entries().isEmpty()) {
            return reserve(0, WriteMemory.PATIENCE);
        }
        // A whole body's records are on the heap already, so it may not wait if they far outweigh what it was granted.
        boolean mayWait = decoder.streams() || batch.cost() <= MOST_GROWTH * unsent.size();
        return reserve(batch.cost(), mayWait ? WriteMemory.PATIENCE : Duration.ZERO)
                .compose(reserved -> EventLoop.resume(session.outlet().ready(destination.topic()), context))
                .andThen(ready -> {
                    if (ready.succeeded()) {
                        Budget.Share memory = unsent.split(batch.cost());
                        receipt.accepted(batch);
                        costInFlight += batch.cost();
                        path.channel().send(batch, session.outlet());
                        EventLoop.resume(batch.answered(), context).onSuccess(answered -> settle(batch, memory));
                    }
                });
    }

    private Future<Void> reserve(long batchCost, Duration patience) {
        return EventLoop.resume(
                path.memory().resize(unsent, batchCost + WriteMemory.costOfHolding(decoder), patience), context);
    }

    private void settle(Batch batch, Budget.Share memory) {
        receipt.answered(batch);
        costInFlight -= batch.cost();
        path.metrics().answered(batch);
        if (callerHasLeft && !atomic && batch.latestFailure() != null) {
            path.redelivery().persist(batch, session.outlet(), context).onComplete(over -> memory.shrinkTo(0));
        } else {
            memory.shrinkTo(0);
        }
        Promise<Void> waiting = nextAnswer;
        nextAnswer = null;
        if (waiting != null) {
            waiting.complete();
        }
    }

    private Future<Void> inFlightAtMost(long cost) {
        if (costInFlight <= cost) {
            return Future.succeededFuture();
        }
        nextAnswer = Promise.promise();
        return nextAnswer.future().compose(answered -> inFlightAtMost(cost));
    }

    private Future<Receipt> end() {
        return EventLoop.resume(session.end(!receipt.failed()), context).transform(ended -> {
            if (ended.failed()) {
                receipt.fail(KafkaProblems.of(ended.cause(), KafkaProblems.topic(topic))
                        .at("The commit was not confirmed, so either all records are stored or none"));
            }
            if (!receipt.failed()) {
                return Future.succeededFuture(receipt);
            }
            if (atomic) {
                receipt.revoke();
                if (callerHasLeft) {
                    path.metrics().lost(topic, receipt.accepted(), receipt.problem());
                }
            }
            return Future.failedFuture(receipt.problem());
        });
    }
}
