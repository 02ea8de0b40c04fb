package dev.sluice.groups;

import dev.sluice.record.Formats;
import dev.sluice.record.RecordWriter;
import dev.sluice.record.TopicFormats;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Writes the replies to polls. */
@Singleton
class Pages {
    private final TopicFormats topicFormats;
    private final Counter recordCount;
    private final Counter byteCount;

    Pages(TopicFormats topicFormats, MeterRegistry meters) {
        this.topicFormats = topicFormats;
        this.recordCount = meters.counter("sluice.groups.records");
        this.byteCount = meters.counter("sluice.groups.bytes");
    }

    /** Refuses a wrong format now, and not only once a record arrives.  */
    void checkFormats(PageRequest request, Set<String> topics) {
        if (request.keyFormat() != null || request.valueFormat() != null) {
            topics.forEach(topic -> formatsOf(topic, request));
        }
    }

    /** The oldest records of the backlog: at least one, however large. */
    byte[] of(Backlog backlog, PageRequest request, int maxBytes, Token member) {
        RecordWriter page = RecordWriter.page();
        Map<String, Formats> formats = new HashMap<>();
        Function<String, Formats> lookUp = topic -> formatsOf(topic, request);
        int[] count = {0};
        long through = backlog.deliver(record -> {
            if (count[0] == request.limit() || (count[0] > 0 && page.size() >= maxBytes)) {
                return false;
            }
            page.add(record, formats.computeIfAbsent(record.topic(), lookUp));
            count[0]++;
            return true;
        });
        recordCount.increment(count[0]);
        byteCount.increment(page.size());
        return finish(page, member.acknowledging(through));
    }

    static byte[] empty(Token member) {
        return finish(RecordWriter.page(), member.acknowledging(0));
    }

    private static byte[] finish(RecordWriter page, Token token) {
        return page.finish(Map.of("token", token.encode()));
    }

    private Formats formatsOf(String topic, PageRequest request) {
        return topicFormats.of(topic, request.keyFormat(), request.valueFormat());
    }
}
