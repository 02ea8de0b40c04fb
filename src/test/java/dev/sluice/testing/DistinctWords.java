package dev.sluice.testing;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** As many different words as are wanted, in no order, and none of them English. */
public final class DistinctWords {
    private static final int WORDS_A_LINE = 10;
    /** Odd, so multiplying by it gives every int once. */
    private static final int SCRAMBLE = 0x9e3779b1;

    private DistinctWords() {}

    public static String word(int index) {
        return Integer.toUnsignedString(Integer.reverse(index * SCRAMBLE), 36) + "_x";
    }

    /** Lines that hold each of the first words once. */
    public static Iterable<String> lines(int words) {
        return () -> IntStream.iterate(0, first -> first < words, first -> first + WORDS_A_LINE)
                .mapToObj(first -> IntStream.range(first, Math.min(words, first + WORDS_A_LINE))
                        .mapToObj(DistinctWords::word)
                        .collect(Collectors.joining(" ")))
                .iterator();
    }
}
