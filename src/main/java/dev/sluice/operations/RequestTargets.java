package dev.sluice.operations;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sluice.json.ByteScan;
import dev.sluice.problem.Problem;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Makes a path and a query mean what was typed. The server takes each raw byte for a character of its own, and puts a
 * replacement character where an escape is not UTF-8.
 */
@Singleton
class RequestTargets {
    /** What a URL may hold as it is. */
    private static final CharMatcher PLAIN = CharMatcher.inRange('a', 'z')
            .or(CharMatcher.inRange('A', 'Z'))
            .or(CharMatcher.inRange('0', '9'))
            .or(CharMatcher.anyOf("-._~!$&'()*+,;=:@/?%#"))
            .precomputed();

    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
    private static final Splitter PARTS = Splitter.on(CharMatcher.anyOf("/?&"));

    void register(@Observes Router router) {
        // A request that is routed again must not be timed twice, and one that is refused is timed.
        router.route().order(Integer.MIN_VALUE).handler(RequestTargets::escapeRawBytes);
        router.route().order(Integer.MIN_VALUE + 2).handler(RequestTargets::checkEscapes);
    }

    private static void escapeRawBytes(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (PLAIN.matchesAllOf(request.uri())) {
            context.next();
            return;
        }
        StringBuilder escaped = new StringBuilder();
        for (char raw : Lists.charactersOf(Joiner.on('?').skipNulls().join(request.path(), request.query()))) {
            escaped.append(
                    PLAIN.matches(raw)
                            ? String.valueOf(raw)
                            : "%" + HexFormat.of().toHexDigits((byte) raw));
        }
        context.reroute(escaped.toString());
    }

    private static void checkEscapes(RoutingContext context) {
        String target = context.request().uri();
        if (target.indexOf('%') >= 0) {
            PARTS.split(target).forEach(RequestTargets::check);
        }
        context.next();
    }

    private static void check(String part) {
        if (STRAY_PERCENT.matcher(part).find()) {
            throw Problem.invalidRequest("In " + Problem.quote(part)
                    + " a % is not followed by two hex digits; a percent sign itself is %25");
        }
        if (!ByteScan.isUtf8(URLDecoder.decode(part, ISO_8859_1).getBytes(ISO_8859_1))) {
            throw Problem.invalidRequest(
                    "The bytes of " + Problem.quote(part) + " are not UTF-8, in which ë, say, is %C3%AB");
        }
    }
}
