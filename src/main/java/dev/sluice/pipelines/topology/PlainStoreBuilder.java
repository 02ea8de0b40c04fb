package dev.sluice.pipelines.topology;

import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Builds a store without Streams' caching and metering layers.
 *
 * @param changelogConfigs null for a store without a changelog
 */
public record PlainStoreBuilder(
        String name, @Nullable Map<String, String> changelogConfigs, Function<String, StateStore> constructor)
        implements StoreBuilder<StateStore> {
    @Override
    public StateStore build() {
        return constructor.apply(name);
    }

    @Override
    public Map<String, String> logConfig() {
        return changelogConfigs == null ? Map.of() : changelogConfigs;
    }

    @Override
    public boolean loggingEnabled() {
        return changelogConfigs != null;
    }

    @Override
    public StoreBuilder<StateStore> withCachingEnabled() {
        throw new UnsupportedOperationException("The store has no cache");
    }

    @Override
    public StoreBuilder<StateStore> withCachingDisabled() {
        return this;
    }

    @Override
    public StoreBuilder<StateStore> withLoggingEnabled(Map<String, String> config) {
        throw new UnsupportedOperationException("The store's changelog is fixed");
    }

    @Override
    public StoreBuilder<StateStore> withLoggingDisabled() {
        throw new UnsupportedOperationException("The store's changelog is fixed");
    }
}
