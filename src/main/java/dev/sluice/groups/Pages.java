package dev.sluice.groups;

import dev.sluice.record.PageWriter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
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

    Buffer of(Backlog backlog, int limit, int maxBytes, Token member) {
        PageWriter page = new PageWriter();
        Backlog.Delivery delivery = backlog.deliver(page, limit, maxBytes);
        Buffer body = finish(page, member.acknowledging(delivery.through()));
        recordCount.increment(delivery.records());
        byteCount.increment(body.length());
        return body;
    }

    static Buffer empty(Token member) {
        return finish(new PageWriter(), member.acknowledging(0));
    }

    private static Buffer finish(PageWriter page, Token token) {
        return page.finish(Map.of("token", token.encode()));
    }
}
