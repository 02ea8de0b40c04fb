package dev.sluice.memory;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithName;
import java.util.Optional;

/** Budgets that are fixed by hand. Those that are not set follow from the heap's size. */
@ConfigMapping(prefix = "sluice")
interface MemoryConfig {
    @WithName("writes.memory")
    Optional<MemorySize> writes();

    @WithName("http.max-arriving-size")
    Optional<MemorySize> bodies();

    @WithName("reads.unsent-memory")
    Optional<MemorySize> reads();

    @WithName("groups.page-memory")
    Optional<MemorySize> groups();

    @WithName("listener.poll-size")
    Optional<MemorySize> push();

    @WithName("streams.memory")
    Optional<MemorySize> pipelines();

    @WithName("memory.large-records")
    Optional<MemorySize> largeRecords();

    @WithName("streams.store-memory")
    Optional<MemorySize> stores();

    default Optional<MemorySize> of(Use use) {
        return switch (use) {
            case WRITES -> writes();
            case BODIES -> bodies();
            case READS -> reads();
            case GROUPS -> groups();
            case PUSH -> push();
            case PIPELINES -> pipelines();
            case LARGE_RECORDS -> largeRecords();
        };
    }
}
