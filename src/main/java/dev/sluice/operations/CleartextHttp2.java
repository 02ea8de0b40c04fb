package dev.sluice.operations;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import jakarta.inject.Singleton;

/**
 * Leaves HTTP/2 to TLS. Vert.x upgrades a plain connection before it has the request's body: a client that awaits 100
 * Continue then never sends it, and any other sends it without flow control, into memory. Clients that offer the upgrade
 * go on with HTTP/1.1.
 */
@Singleton
class CleartextHttp2 implements HttpServerOptionsCustomizer {
    @Override
    public void customizeHttpServer(HttpServerOptions options) {
        options.setHttp2ClearTextEnabled(false);
    }
}
