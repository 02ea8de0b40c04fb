package dev.sluice.record;

import io.smallrye.config.ConfigMapping;
import java.util.Map;
import java.util.Optional;

/** The format settings under {@code sluice.topics."<topic>"}. */
@ConfigMapping(prefix = "sluice")
interface FormatConfig {
    Map<String, Topic> topics();

    interface Topic {
        Optional<String> keyFormat();

        Optional<String> valueFormat();

        /** The class that JSON is mapped to, for the java format or a serializer. */
        Optional<String> keyClass();

        Optional<String> valueClass();

        Optional<String> keySerializer();

        Optional<String> valueSerializer();

        Optional<String> keyDeserializer();

        Optional<String> valueDeserializer();

        /** Given to the {@code configure} method of the topic's serializers, partitioner and interceptors. */
        Map<String, String> properties();
    }
}
