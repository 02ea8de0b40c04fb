package dev.sluice.testing;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.util.ULocale;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Words by their definitions, with a regular expression or ICU alone: what the service's results are checked against. */
public final class PlainWords {
    private static final Splitter NOT_WORD = Splitter.onPattern("\\W+").omitEmptyStrings();
    private static final ThreadLocal<BreakIterator> BOUNDARIES =
            ThreadLocal.withInitial(() -> BreakIterator.getWordInstance(ULocale.ROOT));

    private PlainWords() {}

    public static List<String> ascii(String line) {
        return NOT_WORD.splitToList(line);
    }

    public static List<String> asciiFolded(String line) {
        return ascii(Ascii.toLowerCase(line));
    }

    /** The default tokenizer's words. */
    public static List<String> unicode(String line) {
        return segments(line.replaceAll("[:\ufe13\ufe55\uff1a]", " ")).stream()
                .map(CharMatcher.is('_')::trimFrom)
                .toList();
    }

    /** The words of the first rules. */
    public static List<String> segments(String line) {
        BreakIterator boundaries = BOUNDARIES.get();
        boundaries.setText(line);
        List<String> words = new ArrayList<>();
        for (int start = 0, end = boundaries.next(); end != BreakIterator.DONE; start = end, end = boundaries.next()) {
            String segment = line.substring(start, end);
            if (segment.codePoints().anyMatch(UCharacter::isLetterOrDigit)) {
                words.add(segment);
            }
        }
        return words;
    }

    public static List<String> folded(String line) {
        return folded(line, PlainWords::unicode).stream()
                .map(word -> word.replace('’', '\''))
                .toList();
    }

    public static List<String> folded(String line, Function<String, List<String>> splitter) {
        Normalizer2 nfc = Normalizer2.getNFCInstance();
        return splitter.apply(nfc.normalize(line)).stream()
                .map(word -> nfc.normalize(UCharacter.toLowerCase(ULocale.ROOT, word)))
                .toList();
    }

    /** The counts that the default tokenizer must give. */
    public static Map<String, Long> count(Iterable<String> lines) {
        Map<String, Long> counts = new HashMap<>();
        lines.forEach(line -> folded(line).forEach(word -> counts.merge(word, 1L, Long::sum)));
        return counts;
    }
}
