package dev.sluice.produce.body;

import com.google.common.primitives.Bytes;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Collects a body up to a limit, and then reads it in one piece. */
final class WholeBodyDecoder implements Decoder {
    private final long declaredLength;
    private final long limit;
    private final BiConsumer<byte[], RecordSink> reader;
    private final List<byte[]> chunks = new ArrayList<>(2);
    private long length;
    private boolean finished;

    WholeBodyDecoder(long declaredLength, long limit, BiConsumer<byte[], RecordSink> reader) {
        this.declaredLength = declaredLength;
        this.limit = limit;
        this.reader = reader;
        checkLength(declaredLength);
    }

    @Override
    public void feed(byte[] chunk, boolean last, RecordSink sink) {
        length += chunk.length;
        checkLength(length);
        if (chunk.length > 0) {
            chunks.add(chunk);
        }
        if (last) {
            byte[] body = chunks.size() == 1 ? chunks.get(0) : Bytes.concat(chunks.toArray(byte[][]::new));
            chunks.clear();
            finished = true;
            reader.accept(body, sink);
        }
    }

    @Override
    public long held() {
        return finished ? 0 : Math.max(declaredLength, length);
    }

    @Override
    public boolean streams() {
        return false;
    }

    private void checkLength(long bytes) {
        if (bytes > limit) {
            throw new Problem(
                    ErrorCode.BODY_TOO_LARGE,
                    "The body is larger than " + limit + " bytes (sluice.writes.max-body-size); "
                            + "application/x-ndjson and text/plain may have any length");
        }
    }
}
