package dev.sluice.legacy;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

@ConfigMapping(prefix = "sluice.legacy")
interface LegacyConfig {
    /** The largest properties file to translate. */
    @WithDefault("256K")
    MemorySize maxFileSize();

    /** Keys in Sluice's Kafka settings that a class of the user's reads; a key may end in {@code *}. */
    Optional<List<String>> customKeys();
}
