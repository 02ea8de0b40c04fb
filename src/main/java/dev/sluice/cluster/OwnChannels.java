package dev.sluice.cluster;

import java.util.Set;

/** The Reactive Messaging channels that Sluice uses itself. Any other is a developer's, and keeps what Quarkus gives it. */
public final class OwnChannels {
    public static final String BATCHES = "batches";
    public static final String RECORDS = "records";
    public static final String LISTENER = "listener";
    public static final String DEAD_LETTERS = "deadletters";

    private static final Set<String> ALL = Set.of(BATCHES, RECORDS, LISTENER, DEAD_LETTERS);

    private OwnChannels() {}

    public static boolean contains(String channel) {
        return ALL.contains(channel) || isListener(channel);
    }

    /** With concurrency, SmallRye makes copies named {@code listener$1}, {@code listener$2} and so on. */
    public static boolean isListener(String channel) {
        return channel.equals(LISTENER) || channel.startsWith(LISTENER + "$");
    }
}
