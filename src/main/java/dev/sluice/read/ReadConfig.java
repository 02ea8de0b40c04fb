package dev.sluice.read;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** Limits on reads and live tails. */
@ConfigMapping(prefix = "sluice.reads")
interface ReadConfig {
    /** A page ends with the record that takes it past this size. */
    @WithDefault("4M")
    MemorySize maxPageSize();

    /** How long one call looks for records that pass its filters. */
    @WithDefault("1s")
    Duration maxScanTime();

    /** Pages read at once. One topic gets at most half of the turns. */
    @WithDefault("8")
    int readers();

    /** Live tails and waiting reads, together. */
    @WithDefault("2000")
    int maxTails();

    @WithDefault("10s")
    Duration heartbeat();
}
