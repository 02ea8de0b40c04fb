package dev.sluice.console;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** JSON text with what trips a tokenizer: punctuation in strings, escapes, odd spacing and long numbers. */
final class RandomJson {
    private static final List<String> LITERALS = List.of("null", "true", "-0", "1.10", "9007199254740993", "1E+400");
    private static final List<String> IN_STRINGS =
            List.of("a", " ", "{", "}", "[", "]", ",", ":", "\\\"", "\\\\", "\\n", "\\u0022", "é", "😀", "\u2028");

    private RandomJson() {}

    static List<String> values(Random random, int depth) {
        return Stream.generate(() -> value(random, depth))
                .limit(random.nextInt(5))
                .toList();
    }

    static String array(List<String> values) {
        return "[ " + String.join("\t,\r\n", values) + "]";
    }

    private static String value(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 4)) {
            case 0 -> pick(random, LITERALS);
            case 1 -> string(random);
            case 2 -> array(values(random, depth - 1));
            default ->
                values(random, depth - 1).stream()
                        .map(value -> string(random) + " :" + value)
                        .collect(Collectors.joining(",", "{", "}"));
        };
    }

    private static String string(Random random) {
        return Stream.generate(() -> pick(random, IN_STRINGS))
                .limit(random.nextInt(6))
                .collect(Collectors.joining("", "\"", "\""));
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
