package dev.sluice.legacy;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** Finds the key that a misspelt one was meant to be. */
final class Spelling {
    private static final CharMatcher SEPARATORS = CharMatcher.anyOf("-_");
    private static final int LONG_KEY = 10;

    private Spelling() {}

    /** The nearest key within one slip, or two for a long key. Letter case and the kind of separator do not count. */
    static Optional<String> nearest(String key, Collection<String> known) {
        String typed = dotted(key);
        int slips = typed.length() < LONG_KEY ? 1 : 2;
        return known.stream()
                .filter(candidate -> Math.abs(candidate.length() - typed.length()) <= slips)
                .map(candidate -> Map.entry(candidate, distance(typed, dotted(candidate))))
                .filter(candidate -> candidate.getValue() <= slips)
                .min(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey);
    }

    /** The one form of {@code poll-timeout}, {@code poll.timeout} and {@code POLL_TIMEOUT}. */
    static String dotted(String key) {
        return SEPARATORS.replaceFrom(Ascii.toLowerCase(key), '.');
    }

    /** Insertions, deletions, replacements and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Ints.min(replaced, edits[i - 1][j] + 1, edits[i][j - 1] + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
