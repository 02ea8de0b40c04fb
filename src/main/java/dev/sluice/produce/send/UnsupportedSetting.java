package dev.sluice.produce.send;

import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * A setting that writes over HTTP cannot follow, since they pass the connector by and are placed before the producer.
 *
 * @param harmless the one value that says what happens anyway, or empty
 * @param inherited whether a value for all producers counts too. One for the connector's own work is for other channels
 */
record UnsupportedSetting(String key, String harmless, boolean inherited, String instead) {
    private static final String TOPIC = "sluice.topics.\"<topic>\".";
    private static final String BYTES = ByteArraySerializer.class.getName();
    private static final String ATOMIC = "use ?atomic=true, and set this only on a channel of your own";
    private static final String PARTITIONER = "use partitioner.class, or " + TOPIC + "partitioner";
    private static final String INTERCEPTORS = "use interceptor.classes, or " + TOPIC + "interceptors";
    private static final String NO_ONE_TOPIC = "the channel has no one topic to verify; use health-enabled";
    private static final String REQUIRED = "every write needs the channel; use sluice.auth.* to forbid writes";

    static final List<UnsupportedSetting> ALL = Stream.concat(
                    Stream.of(
                            anywhere("transactional.id", "", ATOMIC),
                            anywhere("transaction.two.phase.commit.enable", "false", ATOMIC),
                            anywhere("partitioner.adaptive.partitioning.enable", "false", PARTITIONER),
                            anywhere("partitioner.availability.timeout.ms", "0", PARTITIONER),
                            anywhere("interceptor-bean", "", INTERCEPTORS),
                            onChannel("key.serializer", BYTES, "use " + TOPIC + "key-serializer"),
                            onChannel("value.serializer", BYTES, "use " + TOPIC + "value-serializer"),
                            onChannel("key-serialization-failure-handler", "", "use " + TOPIC + "key-serializer"),
                            onChannel("value-serialization-failure-handler", "", "use " + TOPIC + "value-serializer"),
                            onChannel("topic", "", "use the request's path, /api/topics/<topic>/records"),
                            onChannel("key", "", "use ?key=, or the record's key"),
                            onChannel("partition", "-1", "use ?partition=, or the record's partition"),
                            onChannel("propagate-record-key", "false", "use the record's key"),
                            onChannel("propagate-headers", "", "use the record's headers"),
                            onChannel("tracing-enabled", "false", "use the request's traceparent header"),
                            onChannel("waitForWriteCompletion", "true", "use ?mode=async"),
                            onChannel("max-inflight-messages", "", "use sluice.writes.memory"),
                            onChannel("merge", "false", "use a channel of your own"),
                            onChannel("health-topic-verification-enabled", "false", NO_ONE_TOPIC),
                            onChannel("health-topic-verification-timeout", "", NO_ONE_TOPIC),
                            onChannel("health-topic-verification-startup-disabled", "true", NO_ONE_TOPIC),
                            onChannel("health-topic-verification-readiness-disabled", "true", NO_ONE_TOPIC),
                            onChannel("health-readiness-topic-verification", "false", NO_ONE_TOPIC),
                            onChannel("health-readiness-timeout", "", NO_ONE_TOPIC),
                            onChannel("lazy-client", "false", "remove it; Sluice starts without a cluster anyway"),
                            onChannel("enabled", "true", REQUIRED),
                            onChannel("connector", "smallrye-kafka", REQUIRED),
                            onChannel("cloud-events", "false", INTERCEPTORS)),
                    Stream.of(
                                    "source",
                                    "type",
                                    "subject",
                                    "data-content-type",
                                    "data-schema",
                                    "insert-timestamp",
                                    "mode")
                            .map(attribute -> onChannel("cloud-events-" + attribute, "", INTERCEPTORS)))
            .toList();

    private static UnsupportedSetting anywhere(String key, String harmless, String instead) {
        return new UnsupportedSetting(key, harmless, true, instead);
    }

    private static UnsupportedSetting onChannel(String key, String harmless, String instead) {
        return new UnsupportedSetting(key, harmless, false, instead);
    }

    boolean allows(String value) {
        return value.isBlank() || value.strip().equalsIgnoreCase(harmless);
    }
}
