package dev.sluice.pipelines.store;

import dev.sluice.record.Format;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's row, as every later release must read it: a byte for the kind of value, the time in 8 bytes, the source partition
 * in 4, and the value. A deleted key keeps its row, so that an older value from another partition cannot bring it back.
 *
 * @param value as a read shows it; null for a tombstone
 */
public record TableRow(long time, int partition, Format.@Nullable Shown value) {
    private static final int HEADER = 1 + Long.BYTES + Integer.BYTES;
    private static final byte DELETED = 0;

    /** Each is stored as its place here, plus one. */
    private static final List<Format.Shown.Kind> KINDS =
            List.of(Format.Shown.Kind.JSON, Format.Shown.Kind.TEXT, Format.Shown.Kind.BASE64);

    public static TableRow of(byte[] stored) {
        ByteBuffer in = ByteBuffer.wrap(stored, 1, HEADER - 1);
        return new TableRow(
                in.getLong(),
                in.getInt(),
                isDeleted(stored)
                        ? null
                        : new Format.Shown(
                                KINDS.get(stored[0] - 1), Arrays.copyOfRange(stored, HEADER, stored.length)));
    }

    static boolean isDeleted(byte[] stored) {
        return stored[0] == DELETED;
    }

    public byte[] toStored() {
        byte[] bytes = value == null ? new byte[0] : value.bytes();
        return ByteBuffer.allocate(HEADER + bytes.length)
                .put(value == null ? DELETED : (byte) (KINDS.indexOf(value.kind()) + 1))
                .putLong(time)
                .putInt(partition)
                .put(bytes)
                .array();
    }

    /**
     * What holds once another row has arrived. Between partitions the later time wins. Within one the later record does, as
     * in Kafka's compaction, and keeps the highest time so far, so that the order in which partitions are read is of no account.
     *
     * @param byEventTime whether time decides within a partition too, unless a tombstone comes between
     */
    public TableRow then(TableRow next, boolean byEventTime) {
        if (partition != next.partition) {
            return next.time > time || (next.time == time && next.partition > partition) ? next : this;
        }
        if (byEventTime && value != null && next.value != null) {
            return next.time >= time ? next : this;
        }
        return byEventTime ? next : new TableRow(Math.max(time, next.time), partition, next.value);
    }
}
