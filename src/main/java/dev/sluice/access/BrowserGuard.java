package dev.sluice.access;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/** Where no credentials are asked for, keeps other sites' pages from using the service through a visitor's browser. */
@Singleton
class BrowserGuard {
    private static final CharSequence FETCH_SITE = HttpHeaders.createOptimized("sec-fetch-site");

    private final boolean hostsAreKnown;
    private final boolean corsDecides;
    private final Set<String> hosts = new HashSet<>(Set.of("localhost", "127.0.0.1"));

    BrowserGuard(Exposure exposure, AccessConfig access, Config config) {
        hostsAreKnown = exposure.isLoopback() || access.allowedHosts().isPresent();
        corsDecides = config.getOptionalValue("quarkus.http.cors.enabled", Boolean.class)
                .orElse(false);
        List<String> names = new ArrayList<>(access.allowedHosts().orElse(List.of()));
        names.add(config.getValue("quarkus.http.host", String.class));
        config.getOptionalValue("sluice.advertised-address", String.class).ifPresent(names::add);
        names.forEach(name -> hosts.add(Ascii.toLowerCase(name.strip().replaceFirst(":\\d+$", ""))));
    }

    void check(HttpServerRequest request) {
        // An attacker's name that resolves to loopback would make their page and this service one origin.
        HostAndPort authority = request.authority();
        if (hostsAreKnown && authority != null && !isOwn(Ascii.toLowerCase(authority.host()))) {
            throw new Problem(
                    ErrorCode.FORBIDDEN,
                    "Sluice has no keys, and was called as " + Problem.quote(authority.host())
                            + ". Call it as localhost, or add the name to sluice.auth.allowed-hosts");
        }
        if (isFromAnotherOrigin(request, authority)) {
            throw new Problem(
                    ErrorCode.FORBIDDEN,
                    "Sluice has no keys, so it refuses pages from another origin. Allow one with"
                            + " quarkus.http.cors.enabled and quarkus.http.cors.origins");
        }
    }

    private boolean isOwn(String host) {
        return hosts.contains(host)
                || host.endsWith(".localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }

    private boolean isFromAnotherOrigin(HttpServerRequest request, @Nullable HostAndPort authority) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null && corsDecides) {
            // Quarkus's CORS filter has run, and let this origin through.
            return false;
        }
        String site = request.getHeader(FETCH_SITE);
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        return origin != null && (authority == null || !origin.endsWith("://" + authority));
    }
}
