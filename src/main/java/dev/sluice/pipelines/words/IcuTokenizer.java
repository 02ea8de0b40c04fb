package dev.sluice.pipelines.words;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.util.ULocale;

/** The segments between ICU's word boundaries that hold a letter or a digit. */
final class IcuTokenizer implements Tokenizer {
    private static final int MOST_BYTES_A_CHAR = 3;

    /** With the vertical, small and full-width forms. */
    private static final CharMatcher COLON =
            CharMatcher.anyOf(":\ufe13\ufe55\uff1a").precomputed();

    private final BreakIterator boundaries = BreakIterator.getWordInstance(ULocale.ROOT);
    private final byte[] buffer = new byte[1024];
    private final boolean forProse;

    /** See {@link WordRules}. */
    IcuTokenizer(boolean forProse) {
        this.forProse = forProse;
    }

    @Override
    public void split(byte[] text, WordSink sink) {
        split(new String(text, UTF_8), false, sink);
    }

    /** Composes first, because the dictionaries hold composed words. */
    @Override
    public void splitFolded(byte[] text, WordSink sink) {
        String composed = Folding.NFC.normalize(new String(text, UTF_8));
        split(forProse ? composed.replace('\u2019', '\'') : composed, true, sink);
    }

    private void split(String given, boolean fold, WordSink sink) {
        String text = forProse ? COLON.replaceFrom(given, ' ') : given;
        boundaries.setText(text);
        for (int start = 0, end = boundaries.next(); end != BreakIterator.DONE; start = end, end = boundaries.next()) {
            if (holdsLetterOrDigit(text, start, end)) {
                accept(text, start, end, fold, sink);
            }
        }
    }

    private void accept(String text, int segmentStart, int segmentEnd, boolean fold, WordSink sink) {
        int start = segmentStart;
        int end = segmentEnd;
        while (forProse && text.charAt(start) == '_') {
            start++;
        }
        while (forProse && text.charAt(end - 1) == '_') {
            end--;
        }
        int length = fold ? foldIntoBuffer(text, start, end) : -1;
        if (length >= 0) {
            sink.accept(buffer, 0, length);
        } else {
            String word = text.substring(start, end);
            byte[] utf8 = (fold ? Folding.fold(word) : word).getBytes(UTF_8);
            sink.accept(utf8, 0, utf8.length);
        }
    }

    private static boolean holdsLetterOrDigit(String text, int start, int end) {
        for (int at = start; at < end; at = text.offsetByCodePoints(at, 1)) {
            if (UCharacter.isLetterOrDigit(text.codePointAt(at))) {
                return true;
            }
        }
        return false;
    }

    /** Folds and encodes without allocating. Gives the length, or -1 for a word that needs {@link Folding#fold}. */
    private int foldIntoBuffer(String text, int start, int end) {
        if (end - start > buffer.length / MOST_BYTES_A_CHAR) {
            return -1;
        }
        int length = 0;
        for (int at = start; at < end; at++) {
            int folded = Folding.foldAlone(text.charAt(at));
            if (folded < 0) {
                return -1;
            } else if (folded < 0x80) {
                buffer[length++] = (byte) folded;
            } else if (folded < 0x800) {
                buffer[length++] = (byte) (0xc0 | (folded >> 6));
                buffer[length++] = (byte) (0x80 | (folded & 0x3f));
            } else {
                buffer[length++] = (byte) (0xe0 | (folded >> 12));
                buffer[length++] = (byte) (0x80 | ((folded >> 6) & 0x3f));
                buffer[length++] = (byte) (0x80 | (folded & 0x3f));
            }
        }
        return length;
    }
}
