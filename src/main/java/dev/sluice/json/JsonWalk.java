package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import org.jspecify.annotations.Nullable;

/** Steps through the objects and arrays of a body in valid UTF-8. A mistake is a {@link Problem} that says where. */
public final class JsonWalk {
    private final byte[] json;
    private final int maxDepth;
    private int next;
    private int passed;
    private int depth;
    private boolean atFirstMember;

    public JsonWalk(byte[] json, int maxDepth) {
        this(json, JsonSyntax.space(json, 0), maxDepth);
    }

    /** Through one value of a text that has been checked. */
    public JsonWalk(JsonSlice value) {
        this(value.body(), value.start(), Json.MAX_EMBEDDED_DEPTH);
    }

    private JsonWalk(byte[] json, int start, int maxDepth) {
        this.json = json;
        this.maxDepth = maxDepth;
        this.next = start;
    }

    /** Steps into the next value, if it opens with this bracket. */
    public boolean enter(char open) {
        if (JsonSyntax.at(json, next) != open) {
            return false;
        }
        atFirstMember = true;
        moveTo(++depth > maxDepth ? JsonSyntax.TOO_DEEP : next + 1);
        return true;
    }

    /** Steps to the next element, or out of the array. */
    public boolean hasElement() {
        return hasMember(']');
    }

    /** Steps to the next field's value and gives its name, or steps out of the object. */
    public @Nullable String field() {
        return hasField() ? name().text() : null;
    }

    /** Steps to the next field's name, or out of the object. */
    boolean hasField() {
        return hasMember('}');
    }

    /** Steps over a field's name, to its value. */
    private JsonSlice name() {
        JsonSlice name = new JsonSlice(json, next, moveTo(JsonSyntax.string(json, next)));
        pass(':');
        return name;
    }

    /** The same, and gives the child that has the name. One without escapes is scanned once, and not decoded. */
    <T> @Nullable FieldTree<T> nameIn(FieldTree<T> place) {
        int from = next + 1;
        int to = JsonSyntax.at(json, next) == '"' ? ByteScan.plainTextEnd(json, from) : json.length;
        if (JsonSyntax.at(json, to) != '"') {
            return place.find(name().text());
        }
        moveTo(to + 1);
        pass(':');
        return place.find(json, from, to);
    }

    /** Where the next value starts. */
    int position() {
        return next;
    }

    /** Where the last thing that was passed ends, before any white space. */
    int passed() {
        return passed;
    }

    /** Steps over the next value. */
    public JsonSlice value() {
        return new JsonSlice(json, next, moveTo(JsonSyntax.value(json, next, maxDepth - depth)));
    }

    public boolean isAtEnd() {
        return next == json.length;
    }

    private boolean hasMember(char close) {
        boolean first = atFirstMember;
        atFirstMember = false;
        if (JsonSyntax.at(json, next) == close) {
            depth--;
            moveTo(next + 1);
            return false;
        }
        if (!first) {
            pass(',');
        }
        return true;
    }

    private void pass(char expected) {
        moveTo(JsonSyntax.at(json, next) == expected ? next + 1 : ~next);
    }

    private int moveTo(int end) {
        if (end == JsonSyntax.TOO_DEEP) {
            throw new Problem(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The JSON is nested deeper than " + maxDepth + " (sluice.writes.max-json-depth)");
        }
        if (end < 0) {
            throw malformed(~end);
        }
        passed = end;
        next = JsonSyntax.space(json, end);
        return end;
    }

    private Problem malformed(int at) {
        if (at >= json.length) {
            return Problem.invalidRequest("Malformed JSON: it ends too soon, after " + json.length + " bytes");
        }
        String there = new String(json, at, Math.min(12, json.length - at), UTF_8);
        return Problem.invalidRequest("Malformed JSON at byte " + (at + 1) + ": unexpected " + Problem.quote(there));
    }
}
