package dev.sluice.problem;

import com.google.common.primitives.Longs;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads request parameters. JAX-RS would answer a malformed one with 404, and name nothing. */
public final class Parameters {
    private Parameters() {}

    public static int integer(String name, @Nullable String text, int fallback, int least, int most) {
        return text == null ? fallback : (int) number(name, text, least, most);
    }

    public static long number(String name, String text, long least, long most) {
        Long value = Longs.tryParse(text);
        if (value == null || value < least || value > most) {
            throw Problem.invalidRequest(
                    name + " must be a whole number from " + least + " to " + most + ", not " + Problem.quote(text));
        }
        return value;
    }

    public static boolean flag(String name, @Nullable String text) {
        if (text == null || text.equalsIgnoreCase("false")) {
            return false;
        }
        if (text.equalsIgnoreCase("true")) {
            return true;
        }
        throw Problem.invalidRequest(name + " must be true or false, not " + Problem.quote(text));
    }

    /** The constant that is spelt {@code like-this}, in any letter case. */
    public static <E extends Enum<E>> E choice(String name, String text, Class<E> type) {
        E[] choices = type.getEnumConstants();
        for (E choice : choices) {
            if (spelling(choice).equalsIgnoreCase(text)) {
                return choice;
            }
        }
        throw Problem.invalidRequest(name + " must be one of "
                + Arrays.stream(choices).map(Parameters::spelling).toList() + ", not " + Problem.quote(text));
    }

    public static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The query's parameters. Others are refused: a misspelt {@code atomic} or {@code cursor} must not pass in silence. */
    public static MultiMap allowOnly(HttpServerRequest request, List<String> known) {
        MultiMap query = MultiMap.caseInsensitiveMultiMap();
        if (request.query() != null) {
            // The request's own parameters are those of the URL as it arrived, before raw bytes were escaped.
            QueryStringDecoder.builder()
                    .hasPath(false)
                    .semicolonIsNormalChar(true)
                    .build(request.query())
                    .parameters()
                    .forEach(query::add);
        }
        for (String name : query.names()) {
            if (!known.contains(name)) {
                throw Problem.invalidRequest("Unknown parameter " + Problem.quote(name) + "; known are " + known);
            }
        }
        return query;
    }
}
