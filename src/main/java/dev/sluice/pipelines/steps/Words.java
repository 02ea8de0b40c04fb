package dev.sluice.pipelines.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.pipelines.aggregation.Tally;
import dev.sluice.pipelines.definition.WordSettings;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.words.Tokenizer;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.pipelines.words.WordSink;
import dev.sluice.record.Format;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A value's words as a pipeline's settings define them, counting what is skipped. */
public final class Words {
    private final WordSettings settings;
    private final WordRules rules;
    private final Format format;
    private final StepContext context;
    private final Tokenizer tokenizer;
    private final Tally stopWords = new Tally(0);

    public Words(WordSettings settings, WordRules rules, Format format, StepContext context) {
        this.settings = settings;
        this.format = format;
        this.context = context;
        this.rules = rules;
        tokenizer = rules.newTokenizer();
        settings.stopWords().stream()
                .map(word -> rules.fold(word).getBytes(UTF_8))
                .filter(word -> word.length <= settings.maxWordBytes())
                .forEach(word -> stopWords.add(word, 0, word.length));
    }

    /** Null, and counted, if there is none. */
    public byte @Nullable [] textOf(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = record.value();
        byte[] text = value == null || value.length == 0
                ? value
                : TextCodec.fromStored(value, record.headers(), format, settings.field());
        if (text == null || text.length == 0) {
            context.skipEmpty();
            return null;
        }
        return text;
    }

    void split(byte[] text, WordSink sink) {
        tokenizer.split(text, (utf8, offset, length) -> {
            if (isShortEnough(length) && !isStopWord(utf8, offset, length)) {
                sink.accept(utf8, offset, length);
            }
        });
    }

    /** Does not count what it skips a second time. */
    void splitAgain(byte[] text, WordSink sink) {
        tokenizer.split(text, (utf8, offset, length) -> {
            if (length <= settings.maxWordBytes() && !isStopWord(utf8, offset, length)) {
                sink.accept(utf8, offset, length);
            }
        });
    }

    private boolean isStopWord(byte[] utf8, int offset, int length) {
        if (stopWords.isEmpty()) {
            return false;
        }
        byte[] folded = rules.fold(new String(utf8, offset, length, UTF_8)).getBytes(UTF_8);
        return stopWords.contains(folded, 0, folded.length);
    }

    /** Gives a splitter, to keep, that hands folded words to the sink. */
    public Consumer<byte[]> foldingInto(WordSink sink) {
        WordSink filter = (utf8, offset, length) -> {
            if (isShortEnough(length) && (stopWords.isEmpty() || !stopWords.contains(utf8, offset, length))) {
                sink.accept(utf8, offset, length);
            }
        };
        return text -> tokenizer.splitFolded(text, filter);
    }

    private boolean isShortEnough(int length) {
        if (length > settings.maxWordBytes()) {
            context.progress().increment(Statistic.LONG_WORDS);
            return false;
        }
        return true;
    }
}
