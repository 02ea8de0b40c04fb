package dev.sluice.access;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sluice.cluster.InternalNames;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.HttpAuthenticator;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Stands before every route. What is not listed as public needs credentials, whether or not it asks who is calling. */
@Singleton
class Gate {
    /** Where a key's identity carries its caller. */
    static final String CALLER_ATTRIBUTE = "sluice.caller";

    private static final String TOKEN_EXPIRY = "quarkus.identity.expire-time";
    private static final Logger LOG = Logger.getLogger(Gate.class);
    private static final Pattern PUBLIC = Pattern.compile("/"
            + "|/q/(health|openapi|swagger-ui|dev-ui)[\\w./@-]*"
            + "|/(?!topics/|q/)[\\w./@-]+\\.(html|css|js|mjs|map|svg|png|ico|woff2)");

    private final AccessConfig config;
    private final Exposure exposure;
    private final BrowserGuard browsers;
    private final HttpAuthenticator authenticator;
    private final InternalNames internalNames;

    Gate(
            AccessConfig config,
            Exposure exposure,
            BrowserGuard browsers,
            HttpAuthenticator authenticator,
            InternalNames internalNames) {
        this.config = config;
        this.exposure = exposure;
        this.browsers = browsers;
        this.authenticator = authenticator;
        this.internalNames = internalNames;
    }

    void register(@Observes Filters filters) {
        // Behind Quarkus's own filter of this priority.
        filters.register(this::filter, SecurityHandlerPriorities.AUTHENTICATION);
    }

    private void filter(RoutingContext request) {
        // Refusals are answered here. While this handler is set, Quarkus REST builds a router anew for each request.
        request.remove(QuarkusHttpUser.AUTH_FAILURE_HANDLER);
        if (isPublic(request)) {
            request.next();
        } else if (exposure.mode() == AccessConfig.Mode.NONE) {
            browsers.check(request.request());
            request.next();
        } else {
            authenticator
                    .attemptAuthentication(request)
                    .subscribe()
                    .with(identity -> admit(request, identity), failure -> request.fail(refusal(failure)));
        }
    }

    private boolean isPublic(RoutingContext request) {
        String path = request.normalizedPath();
        HttpMethod method = request.request().method();
        return (method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD))
                && !path.startsWith("/api/")
                && (PUBLIC.matcher(path).matches() || (config.publicMetrics() && path.equals("/q/metrics")));
    }

    private void admit(RoutingContext request, @Nullable SecurityIdentity identity) {
        if (identity == null) {
            request.fail(exposure.credentialsMissing());
            return;
        }
        Caller keyHolder = identity.getAttribute(CALLER_ATTRIBUTE);
        Access.admit(request, keyHolder == null ? tokenHolder(identity) : keyHolder);
        QuarkusHttpUser.setIdentity(identity, request);
        if (identity.getAttribute(TOKEN_EXPIRY) instanceof Long expiry) {
            endStreamAt(Instant.ofEpochSecond(expiry), request);
        }
        request.next();
    }

    /** A live tail would otherwise go on reading for ever. Its client comes back with a new token. */
    private static void endStreamAt(Instant expiry, RoutingContext request) {
        String accept = request.request().getHeader(HttpHeaders.ACCEPT);
        if (accept != null && Ascii.toLowerCase(accept).contains(MediaType.SERVER_SENT_EVENTS)) {
            long millis = Math.max(1, Duration.between(Instant.now(), expiry).toMillis());
            long timer =
                    request.vertx().setTimer(millis, fired -> request.response().reset());
            request.addEndHandler(ended -> request.vertx().cancelTimer(timer));
        }
    }

    private Caller tokenHolder(SecurityIdentity identity) {
        List<AccessConfig.Globs> roles = identity.getRoles().stream()
                .sorted()
                .map(config.roles()::get)
                .filter(Objects::nonNull)
                .toList();
        return new Caller(Strings.nullToEmpty(identity.getPrincipal().getName()), Grants.of(roles), internalNames);
    }

    private Problem refusal(Throwable failure) {
        if (failure instanceof AuthenticationFailedException) {
            return exposure.credentialsRefused();
        }
        LOG.debug("A token could not be checked", failure);
        return new Problem(ErrorCode.ISSUER_UNAVAILABLE, "This replica cannot reach the OIDC issuer", failure);
    }
}
