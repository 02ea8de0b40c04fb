package dev.sluice.record;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;

/** JSON as it grows, in UTF-8. Records are mostly bytes to copy, which a generator takes only as characters. */
public final class JsonBuffer {
    private static final int LONGEST_NUMBER = 20;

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
        makeRoom(to - from);
        System.arraycopy(json, from, bytes, size, to - from);
        size += to - from;
        return this;
    }

    public JsonBuffer number(long number) {
        makeRoom(LONGEST_NUMBER);
        size = NumberOutput.outputLong(number, bytes, size);
        return this;
    }

    /** Takes valid UTF-8. */
    JsonBuffer string(byte[] text) {
        boolean plain = JsonSyntax.plainText(text, 0) == text.length;
        return raw('"').raw(plain ? text : JsonStringEncoder.getInstance().quoteAsUTF8(new String(text, UTF_8)))
                .raw('"');
    }

    JsonBuffer string(String text) {
        return string(text.getBytes(UTF_8));
    }

    public int size() {
        return size;
    }

    /** Gives what was written, and starts again. */
    public byte[] take() {
        byte[] written = Arrays.copyOf(bytes, size);
        size = 0;
        return written;
    }

    /** Wraps finished JSON for sending. */
    @SuppressWarnings("deprecation") // The only way to hand Vert.x 4 an array without copying it.
    public static Buffer wrap(byte[] json) {
        return Buffer.buffer(Unpooled.wrappedBuffer(json));
    }

    private void makeRoom(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more + LONGEST_NUMBER, 2 * bytes.length));
        }
    }
}
