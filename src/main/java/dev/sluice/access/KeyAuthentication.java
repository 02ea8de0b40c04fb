package dev.sluice.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Bytes;
import dev.sluice.cluster.InternalNames;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticationMechanism;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes a key as a Bearer token, or as the password of any Basic user. */
@Singleton
class KeyAuthentication implements HttpAuthenticationMechanism {
    private static final String BEARER = "Bearer ";
    private static final String BASIC = "Basic ";

    /** By digest, which is compared in constant time: how long a guess takes says nothing about a secret. */
    private final Map<HashCode, SecurityIdentity> identities = new HashMap<>();

    KeyAuthentication(AccessConfig config, Exposure exposure, InternalNames internalNames) {
        if (exposure.mode() == AccessConfig.Mode.KEYS) {
            config.keys().forEach((name, key) -> add(key, new Caller(name, Grants.of(List.of(key)), internalNames)));
        }
    }

    private void add(AccessConfig.Key key, Caller caller) {
        // A secret that comes from a file often ends in a line break, which no header can carry.
        String secret = key.secret().strip();
        if (secret.isEmpty()) {
            throw new ConfigurationException("sluice.auth.keys." + caller.name() + ".secret is blank");
        }
        SecurityIdentity twin = identities.put(
                digest(secret.getBytes(UTF_8)),
                QuarkusSecurityIdentity.builder()
                        .setPrincipal(new QuarkusPrincipal(caller.name()))
                        .addAttribute(Gate.CALLER_ATTRIBUTE, caller)
                        .build());
        if (twin != null) {
            throw new ConfigurationException("The keys " + twin.getPrincipal().getName() + " and " + caller.name()
                    + " under sluice.auth.keys have the same secret");
        }
    }

    @Override
    public Uni<SecurityIdentity> authenticate(RoutingContext request, IdentityProviderManager providers) {
        String header = request.request().getHeader(HttpHeaders.AUTHORIZATION);
        if (identities.isEmpty() || header == null) {
            return Uni.createFrom().nullItem();
        }
        SecurityIdentity identity = identities.get(digest(secretIn(header)));
        return identity == null
                ? Uni.createFrom().failure(new AuthenticationFailedException())
                : Uni.createFrom().item(identity);
    }

    /** Never Basic: a browser would remember the password, and send it for other sites' pages too. */
    @Override
    public Uni<ChallengeData> getChallenge(RoutingContext request) {
        return Uni.createFrom().item(new ChallengeData(401, "WWW-Authenticate", BEARER.strip()));
    }

    /** Ahead of OIDC, which must not get to accept a token while the mode is keys. */
    @Override
    public int getPriority() {
        return Integer.MAX_VALUE;
    }

    /** Empty, and so no key's, if the header is malformed. */
    private static byte[] secretIn(String header) {
        if (header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return header.substring(BEARER.length()).strip().getBytes(ISO_8859_1);
        }
        if (header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            String encoded = header.substring(BASIC.length()).strip();
            if (BaseEncoding.base64().canDecode(encoded)) {
                byte[] pair = BaseEncoding.base64().decode(encoded);
                return Arrays.copyOfRange(pair, Bytes.indexOf(pair, (byte) ':') + 1, pair.length);
            }
        }
        return new byte[0];
    }

    private static HashCode digest(byte[] secret) {
        return Hashing.sha256().hashBytes(secret);
    }
}
