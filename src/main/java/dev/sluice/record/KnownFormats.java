package dev.sluice.record;

import java.util.Optional;

/** A bean that writes topics, and so knows their formats. A topic's own settings and the request come before it. */
public interface KnownFormats {
    Optional<Format> formatOf(String topic, Side side);
}
