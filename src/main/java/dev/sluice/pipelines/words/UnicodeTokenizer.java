package dev.sluice.pipelines.words;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;

/** Unicode's word boundaries. Text that is all ASCII meets so few of their rules that it is split here, as bytes. */
final class UnicodeTokenizer implements Tokenizer {
    private final AsciiText ascii = new AsciiText();
    private final Supplier<Tokenizer> icu;
    private final boolean forProse;

    UnicodeTokenizer(WordRules rules) {
        forProse = rules.isForProse();
        // Loading ICU's rules takes a while, and English text may never need them.
        icu = Suppliers.memoize(() -> new IcuTokenizer(forProse));
    }

    @Override
    public void split(byte[] text, WordSink sink) {
        if (AsciiText.isAscii(text)) {
            splitAscii(text, text.length, sink);
        } else {
            icu.get().split(text, sink);
        }
    }

    @Override
    public void splitFolded(byte[] text, WordSink sink) {
        if (AsciiText.isAscii(text)) {
            splitAscii(ascii.lowerCase(text), text.length, sink);
        } else {
            icu.get().splitFolded(text, sink);
        }
    }

    private void splitAscii(byte[] text, int length, WordSink sink) {
        for (int at = 0; at < length; at++) {
            int start = at;
            int seen = 0;
            for (; at < length; at++) {
                int kind = AsciiText.classOf(text[at]);
                if ((kind & AsciiText.WORD) == 0 && (at == start || !joins(kind, text, at, length))) {
                    break;
                }
                seen |= kind;
            }
            if ((seen & (AsciiText.LETTER | AsciiText.DIGIT)) == 0) {
                continue;
            }
            int end = at;
            if (forProse && (seen & AsciiText.UNDERSCORE) != 0) {
                while (text[start] == '_') {
                    start++;
                }
                while (text[end - 1] == '_') {
                    end--;
                }
            }
            sink.accept(text, start, end - start);
        }
    }

    /** Rules WB6, WB7, WB11 and WB12: the marks in "can't" and "3,141.5". */
    private boolean joins(int kind, byte[] text, int at, int length) {
        if (kind == 0 || at + 1 == length || (forProse && text[at] == ':')) {
            return false;
        }
        int bothSides = AsciiText.classOf(text[at - 1]) & AsciiText.classOf(text[at + 1]);
        return (bothSides == AsciiText.LETTER && (kind & AsciiText.JOINS_LETTERS) != 0)
                || (bothSides == AsciiText.DIGIT && (kind & AsciiText.JOINS_DIGITS) != 0);
    }
}
