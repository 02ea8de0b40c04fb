package dev.sluice.pipelines.aggregation;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Some numbers for each key, in two arrays and without an object for each key: an open-addressing table, and the entries
 * one after another as cells, key length, key. Not thread-safe.
 */
public final class Tally {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final VarHandle CHARS = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.nativeOrder());
    private static final int FIRST_SLOTS = 1024;
    private static final int SORTED_BYTES = 128;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    /** Differs between tallies, so that neither a text nor another tally's order can crowd one part of the table. */
    private final long seed = ThreadLocalRandom.current().nextLong();
    /** The hash in the high half, and in the low half where the key starts. Zero is free. */
    private long[] slots = new long[FIRST_SLOTS];

    private byte[] entries = new byte[FIRST_SLOTS * 8];
    private final int header;
    private int used;
    private int size;

    /** Takes a key, lent for the length of the call. Its offset is also its entry. */
    @FunctionalInterface
    interface Visitor {
        void visit(byte[] bytes, int offset, int length);
    }

    /** Without cells, it is a set of keys. */
    public Tally(int cells) {
        header = cells * Long.BYTES + Character.BYTES;
    }

    /** The entry of a key of at most 65,535 bytes. A new one's cells are zero. */
    public int add(byte[] bytes, int offset, int length) {
        int hash = hash(bytes, offset, length);
        int slot = find(hash, bytes, offset, length);
        int entry = (int) slots[slot];
        if (entry == 0) {
            entry = append(bytes, offset, length);
            slots[slot] = ((long) hash << 32) | entry;
            if (++size > slots.length / 2) {
                spread();
            }
        }
        return entry;
    }

    long get(int entry, int cell) {
        return (long) LONGS.get(entries, entry - header + cell * Long.BYTES);
    }

    void set(int entry, int cell, long value) {
        LONGS.set(entries, entry - header + cell * Long.BYTES, value);
    }

    public boolean contains(byte[] bytes, int offset, int length) {
        return slots[find(hash(bytes, offset, length), bytes, offset, length)] != 0;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** The most heap that its entries need, given that both arrays grow by doubling. */
    long footprint() {
        return 2L * used + 4L * Long.BYTES * size;
    }

    /** Hands over every entry, and forgets them. */
    void drain(Visitor visitor) {
        for (int key = header; key < used + header; key += lengthAt(key) + header) {
            visitor.visit(entries, key, lengthAt(key));
        }
        clear();
    }

    /** The same, in the order of the keys' first bytes. The table is done with, so it holds what is sorted. */
    void drainSorted(Visitor visitor) {
        int index = 0;
        for (int key = header; key < used + header; key += lengthAt(key) + header) {
            slots[index++] = key;
        }
        sort(0, size, 0);
        for (index = 0; index < size; index++) {
            int key = (int) slots[index];
            visitor.visit(entries, key, lengthAt(key));
        }
        clear();
    }

    /** By the four bytes at a depth, which take the hash's place, and then each run of equal ones by the next four. */
    private void sort(int from, int to, int depth) {
        for (int index = from; index < to; index++) {
            int key = (int) slots[index];
            long four = 0;
            for (int at = depth; at < depth + Integer.BYTES; at++) {
                four = (four << Byte.SIZE) | (at < lengthAt(key) ? entries[key + at] & 0xff : 0);
            }
            slots[index] = ((four << 32) ^ Long.MIN_VALUE) | key;
        }
        Arrays.sort(slots, from, to);
        for (int start = from, end; start < to && depth < SORTED_BYTES; start = end) {
            end = start + 1;
            while (end < to && slots[end] >> 32 == slots[start] >> 32) {
                end++;
            }
            if (end - start > 1) {
                sort(start, end, depth + Integer.BYTES);
            }
        }
    }

    /** Arrays that were mostly unused are given back. */
    private void clear() {
        if (slots.length > FIRST_SLOTS && size < slots.length / 16) {
            slots = new long[slots.length / 2];
            entries = new byte[entries.length / 2];
        } else {
            Arrays.fill(slots, 0);
        }
        used = 0;
        size = 0;
    }

    /** Gives back the arrays of an empty tally, if they take more than this. */
    void releaseIfLargerThan(long bytes) {
        if (size == 0 && entries.length + (long) Long.BYTES * slots.length > bytes) {
            slots = new long[FIRST_SLOTS];
            entries = new byte[FIRST_SLOTS * 8];
        }
    }

    private int hash(byte[] bytes, int offset, int length) {
        long hash = seed;
        for (int at = offset; at < offset + length; at++) {
            hash = (hash ^ bytes[at]) * GOLDEN_RATIO;
        }
        return (int) (((hash ^ (hash >>> 32)) * GOLDEN_RATIO) >>> 32);
    }

    /** The key's slot, or the free one where it belongs. */
    private int find(int hash, byte[] bytes, int offset, int length) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long found = slots[slot]; found != 0; found = slots[slot]) {
            int key = (int) found;
            if ((int) (found >>> 32) == hash
                    && Arrays.equals(entries, key, key + lengthAt(key), bytes, offset, offset + length)) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int append(byte[] bytes, int offset, int length) {
        int key = used + header;
        used = key + length;
        if (used > entries.length) {
            entries = Arrays.copyOf(entries, Math.max(used, entries.length * 2));
        }
        Arrays.fill(entries, key - header, key, (byte) 0);
        CHARS.set(entries, key - Character.BYTES, (char) length);
        System.arraycopy(bytes, offset, entries, key, length);
        return key;
    }

    private void spread() {
        long[] wider = new long[slots.length * 2];
        int mask = wider.length - 1;
        for (long entry : slots) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & mask;
                while (wider[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                wider[slot] = entry;
            }
        }
        slots = wider;
    }

    private int lengthAt(int key) {
        return (char) CHARS.get(entries, key - Character.BYTES);
    }
}
