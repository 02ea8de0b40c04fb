package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicPatternTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"logs-.*", "[a-z]{1,50}-\\d{4}(-\\d{2}){2}", "(?i)LOGS-[0-9-]+", "x|logs-\\Q2026\\E.{1,249}"})
    void matchesWholeNames(String pattern) {
        assertThat(new TopicPattern(pattern, 1_000).select(Set.of("logs-2026-01-31", "9logs-2026-01-31")))
                .containsExactly("logs-2026-01-31");
    }

    @ParameterizedTest
    @Timeout(60)
    @ValueSource(
            strings = {
                "a{1000}b{1000}",
                "((a{1000}){1000}){1000}",
                "(((a{1,999}){2,}){0,999}){999,}",
                "a{999}\\Q\\E{999}\\Q\\E{999}",
                "a{999}(?i){999}(?i){999}"
            })
    void refusesWhatGrowsTooLarge(String pattern) {
        assertThatThrownBy(() -> new TopicPattern(pattern, 1_000))
                .hasMessageContaining("sluice.groups.max-pattern-cost");
    }

    @Test
    @Timeout(60)
    void doesNotBacktrack() {
        assertThat(new TopicPattern("(a*)*(a*)*b", 1_000).select(Set.of("a".repeat(249))))
                .isEmpty();
    }

    @Test
    void anyTextCompilesOrIsRefused() {
        List<String> pieces = List.of(
                "a", ".", "*", "+", "?", "|", "(", ")", "(?i)", "(?P<n>", "[", "]", "^", "-", "{", "}", "{9}", "{999}",
                "{2,}", "\\", "\\Q", "\\E", "\\pL", "\\x{", "é");
        Random random = new Random(2);
        Set<ErrorCode> refusals = new HashSet<>();
        for (int i = 0; i < 5_000; i++) {
            String text = random.ints(1 + random.nextInt(8), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            try {
                new TopicPattern(text, 1_000).select(Set.of("a.a-9"));
            } catch (Problem refusal) {
                refusals.add(refusal.code());
            }
        }
        assertThat(refusals).containsOnly(ErrorCode.INVALID_REQUEST, ErrorCode.LIMIT_EXCEEDED);
    }
}
