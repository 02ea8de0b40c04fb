package dev.sluice.pipelines.definition;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.definitions.Origin;
import dev.sluice.pipelines.words.Folding;
import dev.sluice.pipelines.words.TokenizerType;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.DurationConverter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns one pipeline's settings into a {@link Pipeline}, or into a {@link Problem} that names the wrong one. */
public final class PipelineReader {
    private static final int LONGEST_WORD_LIMIT = 32_000;
    private static final int MOST_STOP_CHARACTERS = 100_000;
    private static final int MOST_THREADS = 16;
    private static final int MOST_WINDOWS = 10_080;
    private static final Duration LONGEST_DURATION = Duration.ofDays(36_500);
    private static final Duration USUAL_GRACE = Duration.ofMinutes(1);
    private static final int USUAL_WINDOWS_KEPT = 288;

    private final PipelineSettings given;
    private final InternalNames names;

    private PipelineReader(PipelineSettings given, InternalNames names) {
        this.given = given;
        this.names = names;
    }

    public static Pipeline read(PipelineSettings given, InternalNames names) {
        return new PipelineReader(given, names).read();
    }

    private Pipeline read() {
        if (!given.name().matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
            throw Problem.invalidRequest("The pipeline name " + Problem.quote(given.name())
                    + " must be 1 to 64 letters, digits, '-' and '_', and start with a letter or digit");
        }
        if (given.origin() == Origin.API && given.name().equals(Pipeline.CUSTOM)) {
            throw Problem.invalidRequest("The name " + Problem.quote(Pipeline.CUSTOM) + " is kept for a Topology bean");
        }
        given.refuseUnknown();
        Pipeline.Type type = Parameters.choice(given.spelling("type"), required("type"), Pipeline.Type.class);
        refuseIdleSettings(type);
        return new Pipeline(
                new Generation(names.applicationId(), given.name(), number("generation", 1, Integer.MAX_VALUE)),
                type,
                Parameters.flag(
                        given.spelling("enabled"), given.scalar("enabled").orElse("true")),
                topic("source", required("source")),
                target(type),
                topic("dead-letter-topic", given.text("dead-letter-topic").orElse(names.deadLetterTopic())),
                choice("timestamps", Pipeline.Timestamps.RECORD),
                number("partitions", 4, 1_000),
                given.has("threads") ? number("threads", 1, MOST_THREADS) : null,
                new ExpressionsReader(given).read(type),
                new WordSettings(
                        choice("tokenizer", TokenizerType.UNICODE),
                        given.text("field")
                                .map(text -> given.pointer("field", text))
                                .orElse(null),
                        stopWords(),
                        number("max-word-bytes", 255, LONGEST_WORD_LIMIT)),
                WordRules.LATEST,
                given.text("window").map(this::windows).orElse(null));
    }

    private @Nullable String target(Pipeline.Type type) {
        boolean optional = type == Pipeline.Type.AGGREGATE || type == Pipeline.Type.TABLE;
        return optional && !given.has("target") ? null : topic("target", required("target"));
    }

    private void refuseIdleSettings(Pipeline.Type type) {
        if (type != Pipeline.Type.LINE_SPLIT && type != Pipeline.Type.WORD_COUNT) {
            refuse(
                    "only line-split and word-count look at words",
                    "tokenizer",
                    "field",
                    "stop-words",
                    "max-word-bytes");
        }
        if (type != Pipeline.Type.WORD_COUNT && type != Pipeline.Type.AGGREGATE) {
            refuse("only aggregate and word-count have windows", "window");
        }
        if (type != Pipeline.Type.PIPE) {
            refuse("only a pipe reshapes records", "key", "set", "remove");
        }
        if (type != Pipeline.Type.AGGREGATE) {
            refuse("only an aggregate has groups and measures", "group-by", "measures");
        }
        if (type == Pipeline.Type.TABLE) {
            refuse("a table writes no topic", "target");
        }
        if (given.has("time") && choice("timestamps", Pipeline.Timestamps.RECORD) != Pipeline.Timestamps.RECORD) {
            refuse("time gives each record its time", "timestamps");
        }
        if (!given.has("window")) {
            refuse("the pipeline has no window", "grace", "retention");
        }
    }

    private void refuse(String reason, String... settings) {
        for (String setting : settings) {
            if (given.has(setting)) {
                throw given.wrong(setting, "is set, but " + reason);
            }
        }
    }

    private Windows windows(String window) {
        Duration size = duration("window", window, Duration.ofSeconds(1));
        Duration grace = given.text("grace")
                .map(text -> duration("grace", text, Duration.ZERO))
                .orElse(USUAL_GRACE);
        Duration open = size.plus(grace);
        Duration retention = given.text("retention")
                .map(text -> duration("retention", text, open))
                .orElse(Comparators.max(open, size.multipliedBy(USUAL_WINDOWS_KEPT)));
        if (retention.dividedBy(size) > MOST_WINDOWS) {
            throw given.wrong(
                    "retention", "spans more than " + MOST_WINDOWS + " windows: shorten it or widen the window");
        }
        return new Windows(size, grace, retention);
    }

    private Duration duration(String setting, String text, Duration least) {
        Duration duration;
        try {
            duration = DurationConverter.parseDuration(text);
        } catch (IllegalArgumentException | ArithmeticException malformed) {
            duration = null;
        }
        if (duration == null || duration.compareTo(least) < 0 || duration.compareTo(LONGEST_DURATION) > 0) {
            throw given.wrong(
                    setting,
                    "must be a duration such as 5m, from " + least.toSeconds() + "s to " + LONGEST_DURATION.toDays()
                            + "d, not " + Problem.quote(text));
        }
        return duration;
    }

    private SortedSet<String> stopWords() {
        List<String> words = given.texts("stop-words");
        if (given.origin() == Origin.API
                && words.stream().mapToInt(String::length).sum() > MOST_STOP_CHARACTERS) {
            throw new Problem(
                    ErrorCode.LIMIT_EXCEEDED,
                    given.spelling("stop-words") + " may have at most " + MOST_STOP_CHARACTERS + " characters");
        }
        return words.stream()
                .flatMap(Splitter.on(CharMatcher.whitespace().or(CharMatcher.is('\ufeff')))
                        .omitEmptyStrings()::splitToStream)
                .map(Folding::fold)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private String topic(String setting, String topic) {
        String name;
        try {
            name = TopicInfo.checkName(topic.strip());
        } catch (Problem malformed) {
            throw malformed.at(given.spelling(setting));
        }
        if (names.isInternalTopic(name)) {
            throw given.wrong(setting, "names the internal " + KafkaProblems.topic(name));
        }
        return name;
    }

    private <E extends Enum<E>> E choice(String setting, E usual) {
        return given.text(setting)
                .map(value -> Parameters.choice(given.spelling(setting), value.strip(), usual.getDeclaringClass()))
                .orElse(usual);
    }

    private int number(String setting, int usual, int most) {
        Optional<String> text = given.scalar(setting).map(String::strip);
        return Parameters.integer(given.spelling(setting), text.orElse(null), usual, 1, most);
    }

    private String required(String setting) {
        return given.text(setting)
                .orElseThrow(() -> given.wrong(setting, "is not set"))
                .strip();
    }
}
