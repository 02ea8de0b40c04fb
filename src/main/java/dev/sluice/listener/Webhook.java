package dev.sluice.listener;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.sluice.record.Formats;
import dev.sluice.record.PageWriter;
import dev.sluice.record.TopicFormats;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.impl.VertxInternal;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Posts each batch as {@code {"records":[...]}}, in the read format. */
final class Webhook implements ListenerTarget {
    private static final int ANSWER_BYTES_KEPT = 4_096;
    private static final long LONGEST_RETRY_AFTER_SECONDS = 300;

    private record Answer(int status, @Nullable String retryAfter, Buffer body) {}

    private final WebhookAddress address;
    private final Vertx vertx;

    /** All of an exchange runs on this event loop. Begun from another thread, each of its steps would change threads. */
    private final Context loop;

    private final HttpClient client;
    private final TopicFormats formats;
    private final long timeoutMillis;
    private final Set<Integer> retryStatuses;

    Webhook(WebhookAddress address, ListenerConfig config, Vertx vertx, TopicFormats formats) {
        this.address = address;
        this.vertx = vertx;
        this.loop = ((VertxInternal) vertx).createEventLoopContext();
        this.formats = formats;
        this.timeoutMillis = config.timeout().toMillis();
        this.retryStatuses = config.retryStatuses();
        this.client = vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout(Ints.saturatedCast(timeoutMillis)),
                new PoolOptions().setHttp1MaxSize(config.concurrency()));
    }

    @Override
    public void deliver(String consumer, List<ConsumerRecord<byte[], byte[]>> records) throws Outage {
        Answer answer = post(page(records));
        int status = answer.status();
        if (status / 100 == 2) {
            return;
        }
        String reason = "The webhook answered " + status;
        if (status / 100 != 4 || retryStatuses.contains(status)) {
            Long seconds = Longs.tryParse(Strings.nullToEmpty(answer.retryAfter()));
            throw new Outage(
                    reason, Duration.ofSeconds(seconds == null ? 0 : Math.min(seconds, LONGEST_RETRY_AFTER_SECONDS)));
        }
        String said = address.withoutSecrets(answer.body().toString(UTF_8)).strip();
        throw new Rejection(said.isEmpty() ? reason : reason + ": " + said);
    }

    private Buffer page(List<ConsumerRecord<byte[], byte[]>> records) {
        Map<String, Formats> byTopic = new HashMap<>();
        Function<String, Formats> lookUp = formats::of;
        PageWriter page = new PageWriter();
        records.forEach(record -> page.add(record, byTopic.computeIfAbsent(record.topic(), lookUp)));
        return page.finish(Map.of());
    }

    private Answer post(Buffer body) throws Outage {
        try {
            return CompletableFuture.supplyAsync(
                            () -> client.request(address.newRequest())
                                    .compose(request -> exchange(request, body))
                                    .toCompletionStage(),
                            start -> loop.runOnContext(now -> start.run()))
                    .thenCompose(Function.identity())
                    .join();
        } catch (CompletionException failure) {
            throw new Outage("The webhook " + describe(failure));
        }
    }

    /** Runs on an event loop, so the handlers are set before any of the answer arrives. */
    private Future<Answer> exchange(HttpClientRequest request, Buffer body) {
        Promise<Answer> answer = Promise.promise();
        long timer = vertx.setTimer(timeoutMillis, unused -> {
            answer.tryFail(new TimeoutException());
            request.reset();
        });
        request.exceptionHandler(unused -> {})
                .send(body)
                .compose(response -> {
                    Buffer start = Buffer.buffer();
                    response.exceptionHandler(answer::tryFail);
                    response.handler(chunk ->
                            start.appendBuffer(chunk, 0, Math.min(chunk.length(), ANSWER_BYTES_KEPT - start.length())));
                    return response.end()
                            .map(new Answer(response.statusCode(), response.getHeader("Retry-After"), start));
                })
                .onComplete(answer::tryComplete, answer::tryFail);
        return answer.future().onComplete(unused -> vertx.cancelTimer(timer));
    }

    /** By type alone, since the messages quote the address. */
    private static String describe(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof TimeoutException) {
                return "did not answer within sluice.listener.timeout";
            }
            if (cause instanceof UnknownHostException) {
                return "has a host name that does not resolve";
            }
            if (cause instanceof SSLException) {
                return "failed the TLS handshake; check that its certificate is trusted and names its host";
            }
            if (cause instanceof ConnectException) {
                return "takes no connections";
            }
        }
        return "broke off the exchange ("
                + Throwables.getRootCause(failure).getClass().getSimpleName() + ")";
    }
}
