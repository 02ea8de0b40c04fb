package dev.sluice.produce.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.sluice.json.ByteScan;
import dev.sluice.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Brings one body to UTF-8, chunk by chunk: from the charset that its byte order mark says, or else the declared one. */
final class BodyText {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final int LONGEST_MARK = 4;
    /** Stands for what cannot be decoded, so that {@link #checked} refuses the very line that holds it. */
    private static final byte[] NEVER_IN_UTF_8 = {(byte) 0xFF, '\n'};

    private Charset charset;
    private boolean charsetIsSettled;
    private @Nullable CharsetDecoder decoder;
    private byte[] undecoded = {};

    BodyText(Charset declared) {
        this.charset = declared;
    }

    static Problem holdsNul() {
        return Problem.invalidRequest(
                "The text holds NUL bytes, as UTF-16 does. Save it as UTF-8 or with a byte order mark, or"
                        + " add \"; charset=UTF-16LE\" to the Content-Type. Bytes that are no text go as application/octet-stream");
    }

    byte[] toUtf8(byte[] chunk, boolean last) {
        if (charsetIsSettled) {
            return decode(chunk, last);
        }
        byte[] start = undecoded.length == 0 ? chunk : Bytes.concat(undecoded, chunk);
        undecoded = start.length < LONGEST_MARK && !last ? start : new byte[0];
        if (start.length < LONGEST_MARK && !last) {
            return new byte[0];
        }
        // No mark starts with a letter, a digit or a bracket.
        if (start.length > 0 && start[0] <= 0) {
            charset = markedCharset(start);
        }
        charsetIsSettled = true;
        decoder = charset.equals(UTF_8) ? null : charset.newDecoder();
        return decode(start, last);
    }

    private Charset markedCharset(byte[] start) {
        try (BOMInputStream marked = BOMInputStream.builder()
                .setByteArray(start)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()) {
            return Charsets.toCharset(marked.getBOMCharsetName(), charset);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private byte[] decode(byte[] chunk, boolean last) {
        if (decoder == null) {
            return chunk;
        }
        ByteBuffer in = ByteBuffer.wrap(Bytes.concat(undecoded, chunk));
        CharBuffer out = CharBuffer.allocate((int) Math.ceil(in.remaining() * (double) decoder.maxCharsPerByte()));
        boolean malformed = decoder.decode(in, out, last).isError();
        undecoded = Arrays.copyOfRange(in.array(), in.position(), in.limit());
        byte[] utf8 = out.flip().toString().getBytes(UTF_8);
        return malformed ? Bytes.concat(utf8, NEVER_IN_UTF_8) : utf8;
    }

    /** A body in one piece, as {@link #checked} gives it. */
    byte[] whole(byte[] body) {
        byte[] utf8 = toUtf8(body, true);
        if (ByteScan.firstNul(utf8) < utf8.length) {
            throw holdsNul();
        }
        return checked(utf8);
    }

    /** A whole line or body from {@link #toUtf8}, without a byte order mark. */
    byte[] checked(byte[] utf8) {
        if (!ByteScan.isUtf8(utf8)) {
            throw Problem.invalidRequest("The text is not valid " + charset
                    + "; name its charset in the Content-Type, as in \"; charset=windows-1252\"");
        }
        int mark = BYTE_ORDER_MARK.length;
        boolean marked = utf8.length >= mark && Arrays.equals(utf8, 0, mark, BYTE_ORDER_MARK, 0, mark);
        return marked ? Arrays.copyOfRange(utf8, mark, utf8.length) : utf8;
    }
}
