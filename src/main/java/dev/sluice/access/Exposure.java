package dev.sluice.access;

import dev.sluice.access.AccessConfig.Mode;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import org.eclipse.microprofile.config.Config;

/** Who can reach the service and how they are checked. Settings that would leave it open by mistake stop start-up. */
@Singleton
class Exposure {
    private final Mode mode;
    private final boolean loopback;

    Exposure(AccessConfig access, Config config) {
        String host = config.getValue("quarkus.http.host", String.class);
        loopback = isLoopback(host);
        mode = access.mode().orElse(Mode.NONE);
        if (access.mode().isEmpty() && !loopback) {
            throw new ConfigurationException("quarkus.http.host is " + host + ", which other machines can reach, and"
                    + " sluice.auth.mode is not set. Set it to keys or oidc, or to none to give anyone all of Kafka");
        }
        if (access.mode().isEmpty()
                && !(access.keys().isEmpty() && access.roles().isEmpty())) {
            throw new ConfigurationException("Keys or roles are configured, and sluice.auth.mode is not set."
                    + " Set it to keys or oidc to enforce them, or to none to ignore them");
        }
        if (mode == Mode.KEYS && access.keys().isEmpty()) {
            throw new ConfigurationException("sluice.auth.mode=keys needs a sluice.auth.keys.<name>.secret");
        }
        if (mode == Mode.OIDC) {
            requireIssuer(config);
        }
    }

    Mode mode() {
        return mode;
    }

    boolean isLoopback() {
        return loopback;
    }

    Problem credentialsMissing() {
        return unauthenticated(
                mode == Mode.KEYS
                        ? "Send a key, as a Bearer token or a Basic password"
                        : "Send an access token as a Bearer token");
    }

    Problem credentialsRefused() {
        return unauthenticated(
                mode == Mode.KEYS
                        ? "The key is not known"
                        : "The token is malformed or expired, or has another issuer, audience or signature");
    }

    private Problem unauthenticated(String detail) {
        return new Problem(ErrorCode.UNAUTHENTICATED, detail).with("mode", Parameters.spelling(mode));
    }

    private static void requireIssuer(Config config) {
        if (!isSet(config, "quarkus.oidc.auth-server-url") && !isSet(config, "quarkus.oidc.public-key")) {
            throw new ConfigurationException("sluice.auth.mode=oidc needs quarkus.oidc.auth-server-url");
        }
        if (!isSet(config, "quarkus.oidc.token.audience")) {
            throw new ConfigurationException("sluice.auth.mode=oidc needs quarkus.oidc.token.audience,"
                    + " or tokens that were issued for other services would pass");
        }
    }

    private static boolean isSet(Config config, String name) {
        return config.getOptionalValue(name, String.class).isPresent();
    }

    private static boolean isLoopback(String host) {
        try {
            return Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
        } catch (UnknownHostException unknown) {
            throw new ConfigurationException("quarkus.http.host is " + host + ", which does not resolve", unknown);
        }
    }
}
