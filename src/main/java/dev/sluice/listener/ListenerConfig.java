package dev.sluice.listener;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

@ConfigMapping(prefix = "sluice.listener")
interface ListenerConfig {
    @WithDefault("true")
    boolean enabled();

    Optional<List<String>> topics();

    Optional<String> pattern();

    /** Applies when neither topics nor pattern is set. */
    Optional<String> fallbackPattern();

    Optional<String> group();

    @WithDefault("1")
    int concurrency();

    /** A URL, or the identifier of a {@link ListenerTarget} bean. The log by default. */
    Optional<String> target();

    /** Sent with each request to a webhook. */
    Map<String, String> headers();

    /** How long a webhook may take over one batch. */
    @WithDefault("30s")
    Duration timeout();

    /** The 4xx answers that are about the endpoint, and not about the records. */
    @WithDefault("401,403,404,405,407,408,410,415,421,425,429")
    Set<Integer> retryStatuses();

    @WithDefault("10s")
    Duration maxBackoff();

    @WithDefault("2000")
    int batchRecords();

    @WithDefault("256K")
    MemorySize batchSize();

    Optional<String> deadLetterTopic();

    /** The most records that the log target shows in a second. */
    OptionalInt logRate();

    /** How long shutdown waits for deliveries that are under way. */
    @WithDefault("10s")
    Duration stopTimeout();
}
