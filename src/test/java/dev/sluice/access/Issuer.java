package dev.sluice.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.AlgorithmIdentifiers;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.lang.JoseException;

/** An OIDC issuer on loopback: discovery, one signing key, and whatever tokens a test wants. */
final class Issuer implements AutoCloseable {
    static final String AUDIENCE = "sluice";

    private final RsaJsonWebKey key = RsaJwkGenerator.generateJwk(2048);
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private volatile boolean down;

    Issuer() throws IOException, JoseException {
        key.setKeyId("one");
        serve(
                "/.well-known/openid-configuration",
                Reply.JSON.writeValueAsString(Map.of("issuer", url(), "jwks_uri", url() + "/keys")));
        serve("/keys", new JsonWebKeySet(key).toJson());
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void setDown(boolean down) {
        this.down = down;
    }

    /** A token that is good for an hour, but for the claims given. */
    String token(Map<String, Object> claims) throws JoseException {
        long now = Instant.now().getEpochSecond();
        Map<String, Object> all =
                new HashMap<>(Map.of("iss", url(), "aud", AUDIENCE, "sub", "ada", "iat", now, "exp", now + 3600));
        all.putAll(claims);
        JsonWebSignature token = new JsonWebSignature();
        token.setPayload(Reply.JSON.valueToTree(all).toString());
        token.setKey(key.getPrivateKey());
        token.setKeyIdHeaderValue(key.getKeyId());
        token.setAlgorithmHeaderValue(AlgorithmIdentifiers.RSA_USING_SHA256);
        return token.getCompactSerialization();
    }

    private void serve(String path, String json) {
        server.createContext(path, exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(down ? 503 : 200, 0);
                exchange.getResponseBody().write(json.getBytes(UTF_8));
            }
        });
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
