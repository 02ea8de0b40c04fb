package dev.sluice.groups;

import dev.sluice.record.PageWriter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.util.LinkedHashMap;
import java.util.Map;

/** Writes the replies to polls. */
@Singleton
class Pages {

    private final Counter recordCount;
    private final Counter byteCount;

    Pages(MeterRegistry meters) {
        this.recordCount = meters.counter("sluice.groups.records");
        this.byteCount = meters.counter("sluice.groups.bytes");
    }

    Buffer of(Backlog backlog, int limit, int maxBytes, Token member, String memberName, boolean acknowledged) {
        PageWriter page = new PageWriter();
        Backlog.Delivery delivery = backlog.deliver(page, limit, maxBytes);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(
                "token",
                member.acknowledging(delivery.records(), new Receipt(memberName, delivery.claims()))
                        .encode());
        if (!acknowledged) {
            fields.put("acknowledged", false);
        }
        if (delivery.missed() > 0) {
            fields.put("missed", delivery.missed());
        }
        Buffer body = page.finish(fields);
        recordCount.increment(delivery.records());
        byteCount.increment(body.length());
        return body;
    }

    static Buffer empty(Token token) {
        return new PageWriter().finish(Map.of("token", token.encode()));
    }
}
