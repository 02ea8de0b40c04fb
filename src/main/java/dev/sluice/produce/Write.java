package dev.sluice.produce;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.memory.Budget;
import dev.sluice.problem.Problem;
import dev.sluice.produce.body.Decoder;
import dev.sluice.produce.send.Batch;
import dev.sluice.produce.send.Session;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way to Kafka: chunks are decoded, admitted and sent as batches, and the answers collected. All of
 * it runs on the request's event loop, except decoding that may block.
 */
final class Write {
    /** An upload's records in flight: enough to keep the producer busy, and little enough to share the memory. */
    private static final long WINDOW = 6 << 20;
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
    private final WriteMemory.Unsent unsent;
    private final Receipt receipt;
    private final Answers answers;
    private final Doubts doubts;
    private final Context context = Vertx.currentContext();
    /** What the current chunk has given. */
    private final Deque<Part> decoded = new ArrayDeque<>(1);

    private long decodedRecords;
    private long costInFlight;
    private @Nullable Promise<Void> nextAnswer;

    /** Nothing follows a doubtful batch until it is answered. */
    private static final class Part {
        private final Batch batch;
        private boolean doubtful;

        Part(Batch batch) {
            this.batch = batch;
        }
    }

    Write(WritePath path, Destination destination, Decoder decoder, Progress progress, Session session) {
        this.path = path;
        this.destination = destination;
        this.decoder = decoder;
        this.progress = progress;
        this.session = session;
        this.topic = destination.topic().name();
        this.atomic = destination.options().atomic();
        this.unsent = path.memory().begin(topic);
        this.receipt = new Receipt(!decoder.streams());
        this.answers = new Answers(destination, progress, decoder.streams());
        this.doubts = new Doubts(storesUpToFailure() && !destination.rules().known());
    }

    /** With just the lines before a bad one stored, the caller can go on from the line that the problem names. */
    private boolean storesUpToFailure() {
        return decoder.streams() && !atomic;
    }

    /** Gives the receipt when everything is stored, or in async mode accepted. Fails with a {@link Problem}. */
    Future<Receipt> run(HttpServerRequest request) {
        return reserve(0, WriteMemory.PATIENCE)
                .compose(reserved -> BodyPump.run(request, this::take))
                .transform(read -> {
                    decoded.clear();
                    unsent.release();
                    if (read.failed()) {
                        receipt.fail(KafkaProblems.of(read.cause(), KafkaProblems.topic(topic)));
                    }
                    if (destination.options().mode() == WriteOptions.Mode.ASYNC
                            && !receipt.failed()
                            && answers.problem() == null) {
                        answers.callerLeaves();
                    }
                    Future<Receipt> settled = inFlightAtMost(0).compose(answered -> end());
                    return answers.callerWaits()
                            ? settled
                            : path.channel().shipped().map(receipt);
                });
    }

    private Future<Void> take(byte[] chunk, boolean last) {
        Problem failure = answers.problem();
        if (failure != null) {
            return Future.failedFuture(failure);
        }
        return decode(chunk, last).transform(outcome -> {
            if (outcome.failed()) {
                Future<Void> before = storesUpToFailure() ? send() : Future.succeededFuture();
                return before.compose(sent -> Future.failedFuture(outcome.cause()));
            }
            return last
                    ? send()
                    : send().compose(sent -> inFlightAtMost(WINDOW)).compose(room -> progress.caughtUp());
        });
    }

    private Future<Void> decode(byte[] chunk, boolean last) {
        Runnable decoding = () -> decoder.feed(chunk, last, this::add);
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

    private void add(ProducerRecord<byte[], byte[]> given) {
        if (!decoder.streams()) {
            path.memory().checkRecordCount(decodedRecords + 1);
        }
        ProducerRecord<byte[], byte[]> record = destination.prepare(given);
        Part part = decoded.peekLast();
        if (part == null || (part.doubtful && storesUpToFailure())) {
            part = new Part(new Batch(topic, destination.rules(), decodedRecords, answers));
            decoded.add(part);
        }
        part.batch.add(record);
        part.doubtful |= doubts.arise(record);
        if (part.doubtful && storesUpToFailure()) {
            answers.noteLine(decodedRecords, decoder.line());
        }
        decodedRecords++;
    }

    private Future<Void> send() {
        long cost = 0;
        for (Part part : decoded) {
            cost += part.batch.cost();
        }
        // A whole body's records are on the heap already, so it may not wait if they far outweigh what it was granted.
        boolean mayWait = decoder.streams() || cost <= MOST_GROWTH * unsent.size();
        return reserve(cost, mayWait ? WriteMemory.PATIENCE : Duration.ZERO).compose(reserved -> sendParts());
    }

    private Future<Void> sendParts() {
        Part part = decoded.poll();
        if (part == null) {
            return Future.succeededFuture();
        }
        Batch batch = part.batch;
        Budget.Share memory = unsent.split(batch.cost());
        receipt.accepted(batch);
        costInFlight += batch.cost();
        path.channel().send(batch, session.dispatcher());
        EventLoop.resume(batch.answered(), context).onSuccess(answered -> settle(batch, memory));
        if (!part.doubtful) {
            return Future.succeededFuture();
        }
        return inFlightAtMost(0).compose(answered -> {
            Problem failure = answers.problem();
            return failure == null ? sendParts() : Future.failedFuture(failure);
        });
    }

    /** An upload whose own records hold memory is not refused for it: they are answered in the end. */
    private Future<Void> reserve(long batchCost, Duration patience) {
        long size = batchCost + WriteMemory.costOfHolding(decoder);
        if (costInFlight == 0) {
            return EventLoop.resume(unsent.resize(size, patience), context);
        }
        return EventLoop.resume(unsent.resize(size, Duration.ZERO), context)
                .recover(full -> inFlightAtMost(Math.max(0, costInFlight - 1))
                        .compose(answered -> reserve(batchCost, patience)));
    }

    private void settle(Batch batch, Budget.Share memory) {
        receipt.answered(batch);
        costInFlight -= batch.cost();
        path.metrics().answered(batch);
        memory.shrinkTo(0);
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
        Problem failure = answers.problem();
        if (failure != null) {
            receipt.failFirst(failure);
        }
        return EventLoop.resume(session.end(!receipt.failed()), context).transform(ended -> {
            unsent.finish();
            if (ended.failed()) {
                receipt.fail(KafkaProblems.of(ended.cause(), KafkaProblems.topic(topic))
                        .at("The commit was not confirmed, so either all records are stored or none"));
            }
            if (!receipt.failed()) {
                return Future.succeededFuture(receipt);
            }
            if (atomic) {
                receipt.revoke();
            }
            if (!answers.callerWaits()) {
                path.metrics().lost(topic, receipt.accepted() - receipt.written(), receipt.problem());
            }
            return Future.failedFuture(receipt.problem());
        });
    }
}
