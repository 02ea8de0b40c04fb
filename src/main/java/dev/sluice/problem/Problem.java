package dev.sluice.problem;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.base.Ascii;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A failure that the caller is told about, as RFC 9457 problem details. Immutable, and cheap: it has no stack trace. */
public final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_QUOTE = 80;

    private final ErrorCode code;
    private final String detail;
    private final transient Map<String, Object> members;

    /** The detail names the cause and the place, and holds no record contents. */
    public Problem(ErrorCode code, String detail) {
        this(code, detail, null, Map.of());
    }

    public Problem(ErrorCode code, String detail, Throwable cause) {
        this(code, detail, cause, Map.of());
    }

    private Problem(ErrorCode code, String detail, @Nullable Throwable cause, Map<String, Object> members) {
        super(detail, cause, false, false);
        this.code = code;
        this.detail = detail;
        this.members = members;
    }

    public static Problem invalidRequest(String detail) {
        return new Problem(ErrorCode.INVALID_REQUEST, detail);
    }

    /** A user's text, shortened and on one line, for a detail or a log. */
    public static String quote(String text) {
        String shortened = Ascii.truncate(text, LONGEST_QUOTE, "...");
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(shortened)) + '"';
    }

    /** This problem with one more member in its JSON. */
    public Problem with(String name, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(members);
        more.put(name, value);
        return new Problem(code, detail, getCause(), more);
    }

    /** This problem with a place, such as "Line 7", before its detail. */
    public Problem at(String place) {
        return new Problem(code, place + ": " + detail, getCause(), members);
    }

    public ErrorCode code() {
        return code;
    }

    public String detail() {
        return detail;
    }

    public Map<String, Object> members() {
        return members;
    }
}
