package dev.sluice.produce.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.sluice.problem.Problem;
import dev.sluice.record.ByteScan;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Brings one body from its declared charset to UTF-8, chunk by chunk. */
final class BodyText {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    /** Stands for what cannot be decoded, so that {@link #checked} refuses the very line that holds it. */
    private static final byte[] NEVER_IN_UTF_8 = {(byte) 0xFF, '\n'};

    private final Charset charset;
    private final @Nullable CharsetDecoder decoder;
    private byte[] undecoded = {};

    BodyText(Charset charset) {
        this.charset = charset;
        this.decoder = charset.equals(UTF_8) ? null : charset.newDecoder();
    }

    byte[] toUtf8(byte[] chunk, boolean last) {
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
