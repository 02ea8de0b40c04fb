package dev.sluice.operations;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** The limits that hold for every route. */
@ConfigMapping(prefix = "sluice.http")
interface HttpConfig {
    /** The size of a body that holds no records. */
    @WithDefault("1M")
    MemorySize maxBodySize();

    /** How long such a body may take to arrive. */
    @WithDefault("30s")
    Duration bodyTimeout();

    /** How long a connection may go without a whole request head. Longer than load balancers' usual minute. */
    @WithDefault("75s")
    Duration requestTimeout();
}
