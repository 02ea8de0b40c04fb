package dev.sluice.record;

/** Line ends in UTF-8. */
public final class Lines {
    private Lines() {}

    /** The index of the next line feed or carriage return, or else the length. */
    public static int end(byte[] utf8, int from) {
        for (int at = from; at < utf8.length; at++) {
            if ((utf8[at] & 0xF0) == 0 && (utf8[at] == '\n' || utf8[at] == '\r')) {
                return at;
            }
        }
        return utf8.length;
    }
}
