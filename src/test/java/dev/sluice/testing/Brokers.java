package dev.sluice.testing;

import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import java.nio.file.Path;

/** Clean, real brokers. */
public final class Brokers {
    public static final Path JARS = Path.of("target", "broker").toAbsolutePath();

    private static LocalBroker shared;

    private Brokers() {}

    public static BrokerSettings clean() {
        return BrokerSettings.singleNode(JARS, Scratch.directory("broker"), false);
    }

    /** One broker for all the tests of this JVM that neither stop it nor depend on its being empty. Do not close it. */
    public static synchronized String sharedAddress() {
        if (shared == null) {
            shared = LocalBroker.start(clean());
        }
        return shared.address();
    }
}
