package dev.sluice.pipelines.definition;

import com.fasterxml.jackson.core.JsonPointer;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.pipelines.words.Folding;
import dev.sluice.pipelines.words.TokenizerType;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.DurationConverter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns one pipeline's settings into a {@link Pipeline}, or into a sentence that names the wrong one. */
final class PipelineReader {
    private static final int LONGEST_WORD_LIMIT = 32_000;
    private static final int MOST_WINDOWS = 10_080;
    private static final Duration LONGEST_DURATION = Duration.ofDays(36_500);
    private static final Duration USUAL_GRACE = Duration.ofMinutes(1);
    private static final int USUAL_WINDOWS_KEPT = 288;

    private final String name;
    private final PipelinesConfig.Settings given;

    PipelineReader(String name, PipelinesConfig.Settings given) {
        this.name = name;
        this.given = given;
    }

    Pipeline read(String usualDeadLetterTopic) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
            throw new ConfigurationException("The pipeline name " + Problem.quote(name)
                    + " must be 1 to 64 letters, digits, '-' and '_', and start with a letter or digit");
        }
        try {
            Pipeline.Type type =
                    Parameters.choice(setting("type"), required("type", given.type()), Pipeline.Type.class);
            refuseIdleSettings(type);
            return new Pipeline(
                    name,
                    type,
                    topic("source", given.source()),
                    topic("target", given.target()),
                    topic("dead-letter-topic", given.deadLetterTopic().or(() -> Optional.of(usualDeadLetterTopic))),
                    choice("timestamps", given.timestamps(), Pipeline.Timestamps.RECORD),
                    number("generation", given.generation(), 1, Integer.MAX_VALUE),
                    number("partitions", given.partitions(), 4, 1_000),
                    new WordSettings(
                            choice("tokenizer", given.tokenizer(), TokenizerType.UNICODE),
                            given.field().map(this::pointer).orElse(null),
                            stopWords(),
                            number("max-word-bytes", given.maxWordBytes(), 255, LONGEST_WORD_LIMIT)),
                    given.window().map(this::windows).orElse(null));
        } catch (Problem wrong) {
            throw new ConfigurationException(wrong.detail());
        }
    }

    private void refuseIdleSettings(Pipeline.Type type) {
        if (type == Pipeline.Type.PIPE) {
            refuse(
                    "a pipe does not look at words",
                    Map.of(
                            "tokenizer", given.tokenizer(),
                            "field", given.field(),
                            "stop-words", given.stopWords(),
                            "stop-words-file", given.stopWordsFile(),
                            "max-word-bytes", given.maxWordBytes()));
        }
        if (type != Pipeline.Type.WORD_COUNT) {
            refuse("only word-count has windows", Map.of("window", given.window()));
        }
        if (given.window().isEmpty()) {
            refuse("the pipeline has no window", Map.of("grace", given.grace(), "retention", given.retention()));
        }
    }

    private void refuse(String reason, Map<String, Optional<?>> settings) {
        settings.forEach((suffix, value) -> {
            if (value.isPresent()) {
                throw wrong(suffix, "is set, but " + reason);
            }
        });
    }

    private Windows windows(String window) {
        Duration size = duration("window", window, Duration.ofSeconds(1));
        Duration grace = given.grace()
                .map(text -> duration("grace", text, Duration.ZERO))
                .orElse(USUAL_GRACE);
        Duration open = size.plus(grace);
        Duration retention = given.retention()
                .map(text -> duration("retention", text, open))
                .orElse(Comparators.max(open, size.multipliedBy(USUAL_WINDOWS_KEPT)));
        if (retention.dividedBy(size) > MOST_WINDOWS) {
            throw wrong("retention", "spans more than " + MOST_WINDOWS + " windows: shorten it or widen the window");
        }
        return new Windows(size, grace, retention);
    }

    private Duration duration(String suffix, String text, Duration least) {
        Duration duration;
        try {
            duration = DurationConverter.parseDuration(text);
        } catch (IllegalArgumentException | ArithmeticException malformed) {
            duration = null;
        }
        if (duration == null || duration.compareTo(least) < 0 || duration.compareTo(LONGEST_DURATION) > 0) {
            throw wrong(
                    suffix,
                    "must be a duration such as 5m, from " + least.toSeconds() + "s to " + LONGEST_DURATION.toDays()
                            + "d, not " + Problem.quote(text));
        }
        return duration;
    }

    private JsonPointer pointer(String text) {
        if (!text.startsWith("/")) {
            throw wrong("field", "must be a JSON Pointer such as /message/text, not " + Problem.quote(text));
        }
        return JsonPointer.compile(text);
    }

    private SortedSet<String> stopWords() {
        return Stream.concat(
                        given.stopWords().orElse(List.of()).stream(), given.stopWordsFile().map(this::textOf).stream())
                .flatMap(Splitter.on(CharMatcher.whitespace().or(CharMatcher.is('\ufeff')))
                        .omitEmptyStrings()::splitToStream)
                .map(Folding::fold)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private String textOf(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException unreadable) {
            throw wrong("stop-words-file", "names " + file + ", which is not a readable UTF-8 file");
        }
    }

    private String topic(String suffix, Optional<String> topic) {
        try {
            return TopicInfo.checkName(required(suffix, topic));
        } catch (Problem malformed) {
            throw malformed.at(setting(suffix));
        }
    }

    private <E extends Enum<E>> E choice(String suffix, Optional<String> text, E usual) {
        return text.map(value -> Parameters.choice(setting(suffix), value.strip(), usual.getDeclaringClass()))
                .orElse(usual);
    }

    private int number(String suffix, Optional<String> text, int usual, int most) {
        return Parameters.integer(setting(suffix), text.map(String::strip).orElse(null), usual, 1, most);
    }

    private String required(String suffix, Optional<String> value) {
        return value.orElseThrow(() -> wrong(suffix, "is not set")).strip();
    }

    private ConfigurationException wrong(String suffix, String fault) {
        return new ConfigurationException(setting(suffix) + " " + fault);
    }

    private String setting(String suffix) {
        return Pipeline.setting(name, suffix);
    }
}
