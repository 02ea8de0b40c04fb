package dev.sluice.expressions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cel.common.values.NullValue;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions over one record after another. They share one pass over each, and its steps. Not thread-safe. */
public final class Scope {
    private static final long STEPS_FOR_ANY_RECORD = 20_000;
    private static final long STEPS_A_BYTE = 4;
    private static final long MOST_STEPS = 4_000_000;

    private final Document key;
    private final Document value;
    private @Nullable ConsumerRecord<byte[], byte[]> record;
    private long spent;

    public Scope(Formats formats) {
        key = new Document(Side.KEY, formats.key());
        value = new Document(Side.VALUE, formats.value());
    }

    /** For use from the next record on. */
    public Evaluator bind(Expression expression) {
        return new Evaluator(expression, this);
    }

    /** Null lets go of the last record. */
    public void moveTo(@Nullable ConsumerRecord<byte[], byte[]> next) {
        record = next;
        spent = 0;
        key.moveTo(next);
        value.moveTo(next);
    }

    Document document(Side side) {
        return side == Side.KEY ? key : value;
    }

    /** Ends the evaluation when the record's steps are used up. A larger one has more. */
    void spend(long steps) {
        spent += steps;
        if (spent > STEPS_FOR_ANY_RECORD) {
            long allowed = Math.min(MOST_STEPS, STEPS_FOR_ANY_RECORD + STEPS_A_BYTE * recordBytes());
            if (spent > allowed) {
                throw new Abort(Misfit.ofRecord("the record takes more than " + allowed + " steps"));
            }
        }
    }

    private long recordBytes() {
        ConsumerRecord<byte[], byte[]> now = requireNonNull(record);
        return (now.key() == null ? 0L : now.key().length) + (now.value() == null ? 0 : now.value().length);
    }

    /** Null if the record has none. */
    @Nullable
    Object property(String name) {
        ConsumerRecord<byte[], byte[]> now = requireNonNull(record);
        return switch (name) {
            case "topic" -> now.topic();
            case "partition" -> (long) now.partition();
            case "offset" -> now.offset();
            case "timestamp" -> now.timestamp() < 0 ? null : now.timestamp();
            default -> headersOf(now.headers());
        };
    }

    private static Map<String, Object> headersOf(Headers headers) {
        Map<String, Object> last = new LinkedHashMap<>();
        for (Header header : headers) {
            byte[] stored = header.value();
            last.put(
                    header.key(),
                    stored == null
                            ? NullValue.NULL_VALUE
                            : new String(BasicFormat.AUTO.show(stored, headers).text(), UTF_8));
        }
        return last;
    }
}
