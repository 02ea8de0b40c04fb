package dev.sluice.expressions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cel.common.values.NullValue;
import dev.sluice.json.FieldPicker;
import dev.sluice.json.JsonSlice;
import dev.sluice.record.Format;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The key or the value of the record at hand, which is read once, when an expression first needs it. */
final class Document {
    private final Side side;
    private final Format format;
    private final FieldPicker picker = new FieldPicker();
    private @Nullable ConsumerRecord<byte[], byte[]> record;
    private boolean read;

    /** Of one that is not structured. */
    private @Nullable String text;

    Document(Side side, Format format) {
        this.side = side;
        this.format = format;
    }

    FieldPicker.Field want(List<String> names) {
        FieldPicker.Field field = picker.root();
        for (String name : names) {
            field = field.child(name);
        }
        return field;
    }

    void moveTo(@Nullable ConsumerRecord<byte[], byte[]> next) {
        record = next;
        read = false;
        text = null;
        picker.clear();
    }

    /** The field's JSON. Null if it is missing, or the document is text. */
    @Nullable
    JsonSlice slice(FieldPicker.Field field) {
        if (!read) {
            read(requireNonNull(record));
            read = true;
        }
        return field.value();
    }

    /** Java's null if it is missing. Throws a {@link Misfit} if it cannot be there. */
    @Nullable
    Object value(FieldPicker.Field field, Operand.Field operand) {
        JsonSlice slice = slice(field);
        if (slice != null) {
            return Values.of(slice);
        }
        if (operand.names().isEmpty()) {
            return text == null ? NullValue.NULL_VALUE : text;
        }
        if (text != null) {
            throw Misfit.ofRecord("the " + side + " is not JSON");
        }
        if (field.isObstructed()) {
            throw Misfit.ofRecord(operand + " leads through something that is no object");
        }
        return null;
    }

    private void read(ConsumerRecord<byte[], byte[]> from) {
        byte[] stored = side == Side.KEY ? from.key() : from.value();
        if (stored == null) {
            return;
        }
        try {
            byte[] json = format.structure(stored, from.headers());
            if (json == null || !picker.read(json)) {
                picker.clear();
                text = new String(format.show(stored, from.headers()).text(), UTF_8);
            }
        } catch (Misfit misfit) {
            throw Misfit.ofRecord("the " + side + " " + misfit.getMessage());
        }
    }
}
