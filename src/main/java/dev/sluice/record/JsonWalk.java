package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import org.jspecify.annotations.Nullable;

/** Steps through the objects and arrays of a body in valid UTF-8. A mistake is a {@link Problem} that says where. */
final class JsonWalk {
    private final byte[] json;
    private final int maxDepth;
    private int next;
    private int depth;
    private boolean atFirstMember;

    JsonWalk(byte[] json, int maxDepth) {
        this.json = json;
        this.maxDepth = maxDepth;
        this.next = JsonSyntax.space(json, 0);
    }

    /** Steps into the next value, if it opens with this bracket. */
    boolean enter(char open) {
        if (JsonSyntax.at(json, next) != open) {
            return false;
        }
        depth++;
        atFirstMember = true;
        moveTo(next + 1);
        return true;
    }

    /** Steps to the next element, or out of the array. */
    boolean hasElement() {
        return hasMember(']');
    }

    /** Steps to the next field's value and gives its name, or steps out of the object. */
    @Nullable
    String field() {
        if (!hasMember('}')) {
            return null;
        }
        Spelling name = new Spelling(json, next, moveTo(JsonSyntax.string(json, next)));
        pass(':');
        return name.text();
    }

    /** Steps over the next value. */
    Spelling value() {
        return new Spelling(json, next, moveTo(JsonSyntax.value(json, next, maxDepth - depth)));
    }

    boolean isAtEnd() {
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
