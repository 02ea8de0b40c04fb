package dev.sluice.groups;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes the replies to polls. */
@Singleton
class Pages {
    private static final byte[] START = "{\"records\":[".getBytes(UTF_8);

    private final Counter recordCount;
    private final Counter byteCount;

    Pages(MeterRegistry meters) {
        this.recordCount = meters.counter("sluice.groups.records");
        this.byteCount = meters.counter("sluice.groups.bytes");
    }

    byte[] of(Backlog.Page page, Token member) {
        byte[] body = join(page.records(), member.acknowledging(page.through()));
        recordCount.increment(page.records().size());
        byteCount.increment(body.length);
        return body;
    }

    static byte[] empty(Token member) {
        return join(List.of(), member.acknowledging(0));
    }

    private static byte[] join(List<byte[]> records, Token token) {
        byte[] end = ("],\"token\":\"" + token.encode() + "\"}").getBytes(UTF_8);
        int commas = Math.max(0, records.size() - 1);
        ByteBuffer body = ByteBuffer.allocate(START.length
                + records.stream().mapToInt(record -> record.length).sum()
                + commas
                + end.length);
        body.put(START);
        for (byte[] record : records) {
            if (body.position() > START.length) {
                body.put((byte) ',');
            }
            body.put(record);
        }
        return body.put(end).array();
    }
}
