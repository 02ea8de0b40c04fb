package dev.sluice.pipelines.words;

import com.google.common.base.Ascii;

/** Classes of ASCII characters, and a buffer for their lower case. */
final class AsciiText {
    static final int LETTER = 1;
    static final int DIGIT = 2;
    static final int UNDERSCORE = 4;
    static final int JOINS_LETTERS = 8;
    static final int JOINS_DIGITS = 16;
    static final int WORD = LETTER | DIGIT | UNDERSCORE;

    private static final byte[] CLASSES = new byte[256];
    private static final byte[] LOWER = new byte[256];

    static {
        mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", LETTER);
        mark("0123456789", DIGIT);
        mark("_", UNDERSCORE);
        mark(".':", JOINS_LETTERS);
        mark(".',;", JOINS_DIGITS);
        for (int code = 0; code < LOWER.length; code++) {
            LOWER[code] = (byte) Ascii.toLowerCase((char) code);
        }
    }

    private final byte[] buffer = new byte[4096];

    private static void mark(String characters, int flag) {
        characters.chars().forEach(code -> CLASSES[code] = (byte) (CLASSES[code] | flag));
    }

    static int classOf(byte character) {
        return CLASSES[character & 0xff];
    }

    static boolean isAscii(byte[] text) {
        int highBits = 0;
        for (byte character : text) {
            highBits |= character;
        }
        return highBits >= 0;
    }

    /** An array that starts with the text in lower case, and is valid until the next call. */
    byte[] lowerCase(byte[] text) {
        byte[] lower = text.length <= buffer.length ? buffer : new byte[text.length];
        for (int index = 0; index < text.length; index++) {
            lower[index] = LOWER[text[index] & 0xff];
        }
        return lower;
    }
}
