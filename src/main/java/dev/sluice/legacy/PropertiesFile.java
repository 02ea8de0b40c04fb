package dev.sluice.legacy;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sluice.problem.Problem;
import java.io.IOException;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a Java properties file, in its order, with keys in lower case and values without white space or quotes around
 * them.
 *
 * @param repeated the keys that have several values, of which the last counts
 */
record PropertiesFile(Map<String, String> settings, Set<String> repeated) {
    private static final Pattern KEY = Pattern.compile("[\\w.-]+");
    private static final Pattern QUOTED = Pattern.compile("^([\"'])([^\"']*)\\1$");
    private static final CharMatcher BYTE_ORDER_MARK = CharMatcher.is('\uFEFF');
    private static final CharMatcher UNDECODED = CharMatcher.anyOf("\uFFFD\0");

    static PropertiesFile parse(String text) {
        PropertiesFile file = new PropertiesFile(new LinkedHashMap<>(), new LinkedHashSet<>());
        // Properties itself forgets order and repetition.
        Properties reader = new Properties() {
            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                file.add((String) key, (String) value);
                return null;
            }
        };
        try {
            reader.load(new StringReader(BYTE_ORDER_MARK.removeFrom(text)));
        } catch (IllegalArgumentException | IOException malformed) {
            throw Problem.invalidRequest(
                    "The file has a \\u that four hex digits do not follow; write a backslash as \\\\");
        }
        if (file.settings.isEmpty()) {
            throw Problem.invalidRequest("The body holds no property; send the file's text, as key=value lines");
        }
        return file;
    }

    private void add(String givenKey, String givenValue) {
        if (UNDECODED.matchesAnyOf(givenKey + givenValue)) {
            throw Problem.invalidRequest(
                    "Property " + Problem.quote(givenKey) + " is not text in the request's charset;"
                            + " save the file as UTF-8, or name its charset: Content-Type: text/plain; charset=ISO-8859-1");
        }
        String key = Ascii.toLowerCase(CharMatcher.whitespace().trimFrom(givenKey));
        String value =
                QUOTED.matcher(CharMatcher.whitespace().trimFrom(givenValue)).replaceFirst("$2");
        if (!KEY.matcher(key).matches()) {
            throw Problem.invalidRequest(
                    Problem.quote(givenKey) + " is not a property name; each line must be key=value");
        }
        String earlier = settings.put(key, value);
        if (earlier != null && !earlier.equals(value)) {
            repeated.add(key);
        }
    }
}
