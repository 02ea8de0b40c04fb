package dev.sluice.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.expressions.Expression;
import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.json.JsonEscapes;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.DeadLetterHeaders;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The {@code key}, {@code contains} and {@code where} parameters.
 *
 * @param key the stored bytes of the wanted key
 * @param deadLetters null for any record; else only dead letters pass, whose headers it accepts
 */
record RecordFilter(
        byte @Nullable [] key,
        @Nullable Wanted contains,
        @Nullable Where where,
        Format valueFormat,
        @Nullable Predicate<Map<String, String>> deadLetters) {
    /** @param utf8 has a character for each byte, so that most values need no decoding */
    record Wanted(String text, String utf8) {}

    /** Bounds the cost of a search in one value. */
    private static final int LONGEST_TEXT = 1_000;

    static RecordFilter of(@Nullable String key, @Nullable String contains, @Nullable String where, Formats formats) {
        if (contains != null && contains.length() > LONGEST_TEXT) {
            throw new Problem(ErrorCode.LIMIT_EXCEEDED, "contains may have at most " + LONGEST_TEXT + " characters");
        }
        try {
            return new RecordFilter(
                    key == null ? null : formats.key().fromText(key.getBytes(UTF_8), RecordHeaderFactory.headers()),
                    contains == null ? null : new Wanted(contains, new String(contains.getBytes(UTF_8), ISO_8859_1)),
                    where == null ? null : new Where(Expression.condition("where", where), formats),
                    formats.value(),
                    null);
        } catch (Misfit misfit) {
            throw Problem.invalidRequest(misfit.describe(Side.KEY));
        }
    }

    RecordFilter onlyDeadLetters(Predicate<Map<String, String>> wanted) {
        return new RecordFilter(key, contains, where, valueFormat, wanted);
    }

    boolean passesAll() {
        return key == null && contains == null && where == null && deadLetters == null;
    }

    boolean mayBeSlow() {
        return where != null && where.mayBeSlow();
    }

    boolean passes(ConsumerRecord<byte[], byte[]> record) {
        if (deadLetters != null && !deadLetters.test(DeadLetterHeaders.of(record.headers()))) {
            return false;
        }
        if (key != null && !Arrays.equals(key, record.key())) {
            return false;
        }
        return (contains == null || (record.value() != null && holds(searched(record), contains)))
                && (where == null || where.isTrueOf(record));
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
    private byte[] searched(ConsumerRecord<byte[], byte[]> record) {
        byte[] stored = record.value();
        if (valueFormat instanceof BasicFormat && valueFormat != BasicFormat.LONG) {
            return stored;
        }
        try {
            return valueFormat.show(stored, record.headers()).bytes();
        } catch (Misfit misfit) {
            return stored;
        }
    }
}
