package dev.sluice.json;

import java.util.HexFormat;

/**
 * Finds where a JSON value ends, checking RFC 8259 on the way. Records are copied, not parsed, and a parser that makes
 * tokens of them costs several times as much. The bytes are taken to be valid UTF-8.
 *
 * <p>Each method takes the index at which its part starts, and gives the index behind it. On a mistake it gives the
 * complement of the mistake's index, or {@link #TOO_DEEP}; both are negative.
 */
final class JsonSyntax {
    static final int TOO_DEEP = Integer.MIN_VALUE;

    private JsonSyntax() {}

    static int value(byte[] json, int start, int depthLeft) {
        return switch (at(json, start)) {
            case '"' -> string(json, start);
            case '{' -> members(json, start, '}', depthLeft);
            case '[' -> members(json, start, ']', depthLeft);
            case 't' -> word(json, start, "true");
            case 'f' -> word(json, start, "false");
            case 'n' -> word(json, start, "null");
            default -> number(json, start);
        };
    }

    /** Never fails. */
    static int space(byte[] json, int start) {
        int next = start;
        while (next < json.length
                && json[next] <= ' '
                && (json[next] == ' ' || json[next] == '\n' || json[next] == '\r' || json[next] == '\t')) {
            next++;
        }
        return next;
    }

    /** The byte, or zero past the end, which is a mistake wherever it stands. */
    static byte at(byte[] json, int index) {
        return index < json.length ? json[index] : 0;
    }

    static int string(byte[] json, int start) {
        if (at(json, start) != '"') {
            return ~start;
        }
        int next = start + 1;
        while (next >= 0) {
            next = ByteScan.plainTextEnd(json, next);
            if (at(json, next) == '"') {
                return next + 1;
            }
            next = at(json, next) == '\\' ? escape(json, next + 1) : ~next;
        }
        return next;
    }

    private static int escape(byte[] json, int start) {
        if (at(json, start) != 'u') {
            return "\"\\/bfnrt".indexOf(at(json, start)) < 0 ? ~start : start + 1;
        }
        for (int next = start + 1; next <= start + 4; next++) {
            if (!HexFormat.isHexDigit(at(json, next))) {
                return ~next;
            }
        }
        return start + 5;
    }

    private static int members(byte[] json, int start, char close, int depthLeft) {
        if (depthLeft <= 0) {
            return TOO_DEEP;
        }
        int next = space(json, start + 1);
        if (at(json, next) == close) {
            return next + 1;
        }
        while (true) {
            next = close == '}' ? name(json, next) : next;
            next = next < 0 ? next : value(json, next, depthLeft - 1);
            if (next < 0) {
                return next;
            }
            next = space(json, next);
            if (at(json, next) != ',') {
                return at(json, next) == close ? next + 1 : ~next;
            }
            next = space(json, next + 1);
        }
    }

    /** With its colon, and the white space up to the value. */
    private static int name(byte[] json, int start) {
        int end = string(json, start);
        if (end < 0) {
            return end;
        }
        int colon = space(json, end);
        return at(json, colon) == ':' ? space(json, colon + 1) : ~colon;
    }

    private static int word(byte[] json, int start, String word) {
        for (int letter = 1; letter < word.length(); letter++) {
            if (at(json, start + letter) != word.charAt(letter)) {
                return ~(start + letter);
            }
        }
        return start + word.length();
    }

    private static int number(byte[] json, int start) {
        int next = at(json, start) == '-' ? start + 1 : start;
        next = at(json, next) == '0' ? next + 1 : digits(json, next);
        if (next >= 0 && at(json, next) == '.') {
            next = digits(json, next + 1);
        }
        if (next >= 0 && (at(json, next) == 'e' || at(json, next) == 'E')) {
            next = digits(json, at(json, next + 1) == '+' || at(json, next + 1) == '-' ? next + 2 : next + 1);
        }
        return next;
    }

    private static int digits(byte[] json, int start) {
        int next = start;
        while (next < json.length && json[next] >= '0' && json[next] <= '9') {
            next++;
        }
        return next == start ? ~start : next;
    }
}
