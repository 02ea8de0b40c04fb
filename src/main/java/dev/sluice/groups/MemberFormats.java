package dev.sluice.groups;

import com.google.common.collect.Maps;
import dev.sluice.json.JsonBuffer;
import dev.sluice.record.Formats;
import dev.sluice.record.RecordWriter;
import dev.sluice.record.TopicFormats;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The formats in which a member writes records, as its last poll asked. They are written as they are fetched. */
final class MemberFormats {
    private final TopicFormats topicFormats;
    private final RecordWriter writer = new RecordWriter();
    private Map<String, Formats> byTopic = Map.of();
    private @Nullable String keyFormat;
    private @Nullable String valueFormat;

    MemberFormats(TopicFormats topicFormats) {
        this.topicFormats = topicFormats;
    }

    /** Says whether records that were written earlier are now in the wrong format. A refusal changes nothing. */
    boolean change(PageRequest request, Set<String> topics) {
        boolean changed =
                !Objects.equals(keyFormat, request.keyFormat()) || !Objects.equals(valueFormat, request.valueFormat());
        if (changed || !topics.equals(byTopic.keySet())) {
            byTopic = Maps.toMap(topics, topic -> topicFormats.of(topic, request.keyFormat(), request.valueFormat()));
            keyFormat = request.keyFormat();
            valueFormat = request.valueFormat();
        }
        return changed;
    }

    void write(ConsumerRecord<byte[], byte[]> record, JsonBuffer json) {
        writer.write(record, byTopic.getOrDefault(record.topic(), Formats.AUTO), json);
    }
}
