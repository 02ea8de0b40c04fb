package dev.sluice.console;

import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** The response headers of the console's files, which are static resources. */
@Singleton
class ConsoleHeaders {
    private static final String FILES = "/(index\\.html|console/.*)?";

    /** The page loads and calls only its own origin, and no script can turn a string into markup. */
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'");

    void register(@Observes Router router) {
        router.routeWithRegex(FILES).order(0).handler(ConsoleHeaders::add);
    }

    private static void add(RoutingContext call) {
        call.addHeadersEndHandler(last -> call.response()
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "no-referrer")
                // Quarkus would let a browser keep the files for a day, and so past an upgrade.
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache"));
        call.next();
    }
}
