package dev.sluice.benchmark;

import dev.sluice.broker.BrokerSettings;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Scratch;
import java.net.URI;
import java.nio.file.Path;

/**
 * One run of one pipeline. All its topics start with its id.
 *
 * @param address where Sluice listens, if it is the program
 */
record Job(String id, String type, String source, Path stateDirectory, URI address) {
    Job(String type, String source) {
        this(
                Kafka.uniqueName("run"),
                type,
                source,
                Scratch.directory("state"),
                URI.create("http://" + BrokerSettings.freeAddresses(1).get(0)));
    }

    String target() {
        return id + "-output";
    }

    Api api() {
        return new Api(address);
    }
}
