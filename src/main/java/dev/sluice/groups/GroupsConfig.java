package dev.sluice.groups;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

@ConfigMapping(prefix = "sluice.groups")
interface GroupsConfig {
    /** How long a member lasts between a reply and the next poll. */
    @WithDefault("30s")
    Duration idleTimeout();

    /** Of all groups together, on this replica. */
    @WithDefault("100")
    int maxMembers();

    /** For one member, listed or matched. */
    @WithDefault("1000")
    int maxTopics();

    /** The size of a compiled pattern, in RE2 instructions: about one for each character. */
    @WithDefault("1000")
    int maxPatternCost();

    /** A larger record makes a page by itself. */
    @WithDefault("2M")
    MemorySize maxPageSize();
}
