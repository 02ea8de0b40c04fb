package dev.sluice.replicas;

import static java.util.Objects.requireNonNull;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.SSLOptions;
import io.vertx.core.net.TrustOptions;
import jakarta.inject.Singleton;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** TLS towards other replicas, made from whatever this one's HTTPS server was given. */
@Singleton
class ReplicaTls implements HttpServerOptionsCustomizer {
    private static final List<String> KEY_TYPES = List.of("RSA", "EC", "EdDSA", "RSASSA-PSS");

    private final Vertx vertx;
    /** Earlier certificates stay, since replicas do not renew theirs at the same moment. */
    private final Set<X509Certificate> ownCertificates = ConcurrentHashMap.newKeySet();

    private volatile @Nullable HttpServerOptions https;

    ReplicaTls(Vertx vertx) {
        this.vertx = vertx;
    }

    @Override
    public void customizeHttpsServer(HttpServerOptions options) {
        https = options;
    }

    boolean servesHttps() {
        HttpServerOptions server = https;
        return server != null && server.getKeyCertOptions() != null;
    }

    /** Only where {@link #servesHttps}. */
    SSLOptions clientOptions() {
        HttpServerOptions server = requireNonNull(https);
        return clientOptions(server.getKeyCertOptions(), server.getTrustOptions());
    }

    /** The keys are also offered to a server that asks for a client certificate. */
    SSLOptions clientOptions(KeyCertOptions keys, @Nullable TrustOptions trust) {
        try {
            remember((X509KeyManager) keys.getKeyManagerFactory(vertx).getKeyManagers()[0]);
            return new SSLOptions()
                    .setKeyCertOptions(keys)
                    .setTrustOptions(TrustOptions.wrap(new OwnCertificateTrust(ownCertificates, authorities(trust))));
        } catch (Exception failure) {
            throw new IllegalStateException("The HTTPS certificate cannot be used to call other replicas", failure);
        }
    }

    private void remember(X509KeyManager keys) {
        for (String type : KEY_TYPES) {
            for (String alias : Objects.requireNonNullElse(keys.getServerAliases(type, null), new String[0])) {
                ownCertificates.add(keys.getCertificateChain(alias)[0]);
            }
        }
    }

    private X509ExtendedTrustManager authorities(@Nullable TrustOptions trust) throws Exception {
        TrustManagerFactory factory = trust == null ? null : trust.getTrustManagerFactory(vertx);
        if (factory == null) {
            factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
        }
        return (X509ExtendedTrustManager) factory.getTrustManagers()[0];
    }
}
