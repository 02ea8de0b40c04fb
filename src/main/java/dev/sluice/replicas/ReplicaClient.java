package dev.sluice.replicas;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.tls.CertificateUpdatedEvent;
import io.quarkus.tls.runtime.config.TlsConfig;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SSLOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.streams.state.HostInfo;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/**
 * Calls another replica. It takes no address: the only ones called are those that replicas announced through Kafka.
 * Nothing blocks. A future fails with {@link ErrorCode#REPLICA_UNAVAILABLE} when the replica is gone or does not
 * answer, and with Kafka's problem when the replicas cannot be listed.
 */
@Singleton
public class ReplicaClient {
    private static final Logger LOG = Logger.getLogger(ReplicaClient.class);
    private static final int CONNECT_MILLIS = 2_000;
    private static final int WATCH_MILLIS = 1_000;
    private static final int KEEP_ALIVE_SECONDS = 10;
    /** Each waiting poll holds a connection. */
    private static final int MAX_CONNECTIONS = 2_000;

    private final Vertx vertx;
    private final Replicas replicas;
    private final ReplicaDirectory directory;
    private final ReplicaTls tls;
    private final MeterRegistry meters;
    private final Supplier<HttpClient> http = Suppliers.memoize(this::connect);
    private final Cache<URI, Boolean> warnedOf =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

    ReplicaClient(Vertx vertx, Replicas replicas, ReplicaDirectory directory, ReplicaTls tls, MeterRegistry meters) {
        this.vertx = vertx;
        this.replicas = replicas;
        this.directory = directory;
        this.tls = tls;
        this.meters = meters;
    }

    /** Calls a replica that Kafka Streams' metadata names by its {@link Replicas#streamsEndpoint}. */
    public CompletableFuture<ReplicaReply> call(HostInfo streamsEndpoint, ReplicaCall call) {
        return call(streamsEndpoint.host(), call);
    }

    public CompletableFuture<ReplicaReply> call(String replicaId, ReplicaCall call) {
        return directory
                .find(replicaId)
                .thenCompose(address -> send(replicaId, address.orElseThrow(() -> unavailable("is not running")), call))
                .whenComplete((reply, failure) -> meters.counter(
                                "sluice.replica.calls", "outcome", failure == null ? "answered" : "failed")
                        .increment());
    }

    /** Whether Kafka lists the replica. It drops a dead one within seconds. */
    public CompletableFuture<Boolean> isRunning(String replicaId) {
        return directory.find(replicaId).thenApply(Optional::isPresent);
    }

    private CompletableFuture<ReplicaReply> send(String replicaId, URI address, ReplicaCall call) {
        if (tls.servesHttps() && !address.getScheme().equals("https")) {
            throw unavailable("does not serve HTTPS");
        }
        RequestOptions request = new RequestOptions()
                .setMethod(call.method())
                .setAbsoluteURI(address.toString())
                .setURI(call.uri())
                .setConnectTimeout(call.timeout().toMillis())
                .putHeader(Replicas.FORWARDED_BY, replicas.id());
        if (call.authorization() != null) {
            request.putHeader("Authorization", call.authorization());
        }
        if (call.json() != null) {
            request.putHeader("Content-Type", "application/json");
        }
        return http.get()
                .request(request)
                .compose(connected -> exchange(replicaId, connected, call))
                .recover(failure -> {
                    if (warnedOf.asMap().putIfAbsent(address, true) == null) {
                        LOG.warnf("The replica at %s did not answer: %s", address, failure);
                    }
                    return Future.failedFuture(unavailable("did not answer at its sluice.advertised-address"));
                })
                .toCompletionStage()
                .toCompletableFuture();
    }

    /** A host that dies closes no connection, so the call ends as soon as Kafka has dropped the replica. */
    private Future<ReplicaReply> exchange(String replicaId, HttpClientRequest request, ReplicaCall call) {
        long deadline = vertx.setTimer(call.timeout().toMillis(), timer -> request.reset());
        long watch = vertx.setPeriodic(
                WATCH_MILLIS,
                timer -> Future.fromCompletionStage(directory.find(replicaId))
                        .onSuccess(address -> address.ifPresentOrElse(living -> {}, request::reset)));
        return (call.json() == null ? request.send() : request.send(call.json()))
                .compose(response -> response.body().map(body -> new ReplicaReply(response.statusCode(), body)))
                .andThen(outcome -> {
                    vertx.cancelTimer(deadline);
                    vertx.cancelTimer(watch);
                });
    }

    private HttpClient connect() {
        HttpClientOptions options = new HttpClientOptions()
                .setConnectTimeout(CONNECT_MILLIS)
                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                .setMaxPoolSize(MAX_CONNECTIONS);
        if (tls.servesHttps()) {
            SSLOptions secure = tls.clientOptions();
            options.setKeyCertOptions(secure.getKeyCertOptions()).setTrustOptions(secure.getTrustOptions());
        }
        return vertx.createHttpClient(options);
    }

    void certificateRenewed(@Observes CertificateUpdatedEvent renewal, Config config) {
        String served = config.getOptionalValue("quarkus.http.tls-configuration-name", String.class)
                .orElse(TlsConfig.DEFAULT_NAME);
        if (tls.servesHttps() && renewal.name().equals(served)) {
            http.get()
                    .updateSSLOptions(tls.clientOptions(
                            renewal.tlsConfiguration().getKeyStoreOptions(),
                            renewal.tlsConfiguration().getTrustStoreOptions()));
        }
    }

    private static Problem unavailable(String why) {
        return new Problem(ErrorCode.REPLICA_UNAVAILABLE, "The replica that has the answer " + why);
    }
}
