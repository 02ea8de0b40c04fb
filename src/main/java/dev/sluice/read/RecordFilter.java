package dev.sluice.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.DeadLetterHeaders;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import dev.sluice.record.JsonEscapes;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The {@code key} and {@code contains} parameters.
 *
 * @param key the stored bytes of the wanted key
 * @param deadLetters null for any record; else only dead letters pass, whose headers it accepts
 */
record RecordFilter(
        byte @Nullable [] key,
        @Nullable Wanted contains,
        Format valueFormat,
        @Nullable Predicate<Map<String, String>> deadLetters) {
    /** @param utf8 has a character for each byte, so that most values need no decoding */
    record Wanted(String text, String utf8) {}

    /** Bounds the cost of a search in one value. */
    private static final int LONGEST_TEXT = 1_000;

    static RecordFilter of(@Nullable String key, @Nullable String contains, Formats formats) {
        if (contains != null && contains.length() > LONGEST_TEXT) {
            throw new Problem(ErrorCode.LIMIT_EXCEEDED, "contains may have at most " + LONGEST_TEXT + " characters");
        }
        try {
            return new RecordFilter(
                    key == null ? null : formats.key().fromText(key.getBytes(UTF_8)),
                    contains == null ? null : new Wanted(contains, new String(contains.getBytes(UTF_8), ISO_8859_1)),
                    formats.value(),
                    null);
        } catch (Misfit misfit) {
            throw Problem.invalidRequest(misfit.describe(Side.KEY));
        }
    }

    RecordFilter onlyDeadLetters(Predicate<Map<String, String>> wanted) {
        return new RecordFilter(key, contains, valueFormat, wanted);
    }

    boolean passesAll() {
        return key == null && contains == null && deadLetters == null;
    }

    boolean passes(ConsumerRecord<byte[], byte[]> record) {
        if (deadLetters != null && !deadLetters.test(DeadLetterHeaders.of(record.headers()))) {
            return false;
        }
        if (key != null && !Arrays.equals(key, record.key())) {
            return false;
        }
        return contains == null || (record.value() != null && holds(searched(record.value()), contains));
    }

    private boolean holds(byte[] value, Wanted wanted) {
        String bytes = new String(value, ISO_8859_1);
        // These formats show the backslashes of stored JSON as characters of their own.
        if (bytes.indexOf('\\') < 0 || valueFormat == BasicFormat.STRING || valueFormat == BasicFormat.BINARY) {
            return bytes.contains(wanted.utf8());
        }
        return JsonEscapes.resolve(value)
                .map(text -> text.contains(wanted.text()))
                .orElseGet(() -> bytes.contains(wanted.utf8()));
    }

    /** A number or an object is searched as the reader sees it. */
    private byte[] searched(byte[] stored) {
        if (valueFormat instanceof BasicFormat && valueFormat != BasicFormat.LONG) {
            return stored;
        }
        try {
            return valueFormat.show(stored).bytes();
        } catch (Misfit misfit) {
            return stored;
        }
    }
}
