package dev.sluice.produce.body;

import dev.sluice.json.ByteScan;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Makes one record of each line. A line ends at LF, CRLF or CR; byte order marks and empty lines are not data. */
final class LineDecoder implements Decoder {
    private final BodyText text;
    private final long maxLineBytes;
    private final Function<byte[], @Nullable ProducerRecord<byte[], byte[]>> reader;
    private ByteArrayOutputStream unfinished = new ByteArrayOutputStream(0);
    private long lineNumber = 1;
    private boolean afterCarriageReturn;

    /** The reader gets valid UTF-8, and gives null for a line that holds no record. */
    LineDecoder(BodyText text, long maxLineBytes, Function<byte[], @Nullable ProducerRecord<byte[], byte[]>> reader) {
        this.text = text;
        this.maxLineBytes = maxLineBytes;
        this.reader = reader;
    }

    @Override
    public void feed(byte[] chunk, boolean last, RecordSink sink) {
        try {
            split(text.toUtf8(chunk, last), last, sink);
        } catch (Problem problem) {
            throw problem.at("Line " + lineNumber).with("line", lineNumber);
        }
    }

    private void split(byte[] utf8, boolean last, RecordSink sink) {
        int nul = ByteScan.firstNul(utf8);
        int start = 0;
        for (int end = ByteScan.lineEnd(utf8, 0); end < utf8.length; end = ByteScan.lineEnd(utf8, start)) {
            // In UTF-16LE a first line without Latin letters has no NUL but that of its line end.
            if (nul < utf8.length && nul <= (lineNumber == 1 ? end + 1 : end)) {
                throw BodyText.holdsNul();
            }
            boolean completesCrLf = afterCarriageReturn && end == start && utf8[end] == '\n';
            if (!completesCrLf) {
                finishLine(utf8, start, end, sink);
                lineNumber++;
            }
            afterCarriageReturn = utf8[end] == '\r';
            start = end + 1;
        }
        if (nul < utf8.length) {
            throw BodyText.holdsNul();
        }
        afterCarriageReturn &= start == utf8.length;
        if (last) {
            finishLine(utf8, start, utf8.length, sink);
        } else {
            checkLength(utf8.length - start);
            unfinished.write(utf8, start, utf8.length - start);
        }
    }

    private void finishLine(byte[] utf8, int start, int end, RecordSink sink) {
        checkLength(end - start);
        byte[] line;
        if (unfinished.size() == 0) {
            line = Arrays.copyOfRange(utf8, start, end);
        } else {
            unfinished.write(utf8, start, end - start);
            line = unfinished.toByteArray();
            unfinished = new ByteArrayOutputStream(0);
        }
        line = text.checked(line);
        ProducerRecord<byte[], byte[]> record = line.length == 0 ? null : reader.apply(line);
        if (record != null) {
            sink.accept(record);
        }
    }

    private void checkLength(long more) {
        if (unfinished.size() + more > maxLineBytes) {
            throw new Problem(
                    ErrorCode.RECORD_TOO_LARGE,
                    "The line is longer than " + maxLineBytes + " bytes (sluice.writes.max-line-size)");
        }
    }

    @Override
    public long held() {
        return unfinished.size();
    }

    @Override
    public long line() {
        return lineNumber;
    }

    @Override
    public boolean streams() {
        return true;
    }
}
