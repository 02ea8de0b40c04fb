package dev.sluice.groups;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What one poll asks for. Only a poll without a token can be {@code fromLatest}. */
record PageRequest(
        int limit,
        Duration patience,
        boolean fromLatest,
        @Nullable String keyFormat,
        @Nullable String valueFormat) {}
