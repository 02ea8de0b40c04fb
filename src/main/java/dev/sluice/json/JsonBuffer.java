package dev.sluice.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * JSON as it grows, in UTF-8. Records are mostly bytes to copy, which a generator takes only as characters. A long text
 * is kept in pieces: the collector handles arrays of megabytes badly. Arrays that are written must not change later.
 */
public final class JsonBuffer {
    private static final int PIECE_BYTES = 64 * 1024;
    private static final int WORTH_SHARING_BYTES = 16 * 1024;
    private static final int LONGEST_NUMBER = 20;
    private static final byte[][] ESCAPES = IntStream.rangeClosed(0, '\\')
            .mapToObj(character -> JsonStringEncoder.getInstance().quoteAsUTF8(Character.toString(character)))
            .toArray(byte[][]::new);

    private final List<ByteBuf> pieces = new ArrayList<>();
    private int inPieces;
    private byte[] bytes;
    private int size;

    public JsonBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    public static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }

    public JsonBuffer raw(char ascii) {
        makeRoom(1);
        bytes[size++] = (byte) ascii;
        return this;
    }

    public JsonBuffer raw(byte[] json) {
        return raw(json, 0, json.length);
    }

    public JsonBuffer raw(byte[] json, int from, int to) {
        if (to - from >= WORTH_SHARING_BYTES) {
            endPiece();
            addPiece(Unpooled.wrappedBuffer(json, from, to - from));
        } else {
            makeRoom(to - from);
            System.arraycopy(json, from, bytes, size, to - from);
            size += to - from;
        }
        return this;
    }

    public JsonBuffer number(long number) {
        makeRoom(LONGEST_NUMBER);
        size = NumberOutput.outputLong(number, bytes, size);
        return this;
    }

    /** Takes valid UTF-8. */
    public JsonBuffer string(byte[] text) {
        raw('"');
        int start = 0;
        for (int end; (end = ByteScan.plainTextEnd(text, start)) < text.length; start = end + 1) {
            raw(text, start, end).raw(ESCAPES[text[end]]);
        }
        return raw(text, start, text.length).raw('"');
    }

    public JsonBuffer string(String text) {
        return string(text.getBytes(UTF_8));
    }

    public int size() {
        return inPieces + size;
    }

    /** Forgets what was written. */
    public void clear() {
        pieces.clear();
        inPieces = 0;
        size = 0;
    }

    /** Gives what was written, and starts again. */
    public byte[] take() {
        if (!pieces.isEmpty()) {
            return takeBuffer().getBytes();
        }
        byte[] written = Arrays.copyOf(bytes, size);
        size = 0;
        return written;
    }

    /** Gives what was written for sending, and starts again. */
    @SuppressWarnings("deprecation") // The only way to hand Vert.x 4 arrays without copying them.
    public Buffer takeBuffer() {
        endPiece();
        ByteBuf whole = Unpooled.wrappedBuffer(pieces.toArray(ByteBuf[]::new));
        clear();
        return Buffer.buffer(whole);
    }

    private void makeRoom(int more) {
        if (bytes.length - size < more) {
            grow(more);
        }
    }

    private void grow(int more) {
        if (bytes.length >= PIECE_BYTES) {
            endPiece();
        } else {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, Math.min(PIECE_BYTES, 4 * bytes.length)));
        }
    }

    private void endPiece() {
        if (size > 0) {
            addPiece(Unpooled.wrappedBuffer(Arrays.copyOf(bytes, size)));
            size = 0;
        }
    }

    private void addPiece(ByteBuf piece) {
        pieces.add(piece);
        inPieces += piece.readableBytes();
    }
}
