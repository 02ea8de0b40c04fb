package dev.sluice.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real Kafka broker in a child JVM. It ends when this JVM does, however that ends. */
public final class LocalBroker implements AutoCloseable {
    private final BrokerSettings settings;
    private final Process process;

    private LocalBroker(BrokerSettings settings, Process process) {
        this.settings = settings;
        this.process = process;
    }

    /** Returns once the broker takes connections. */
    public static LocalBroker start(BrokerSettings settings) {
        if (!Files.isDirectory(settings.jars())) {
            throw new IllegalStateException("The local broker's jars are not at " + settings.jars()
                    + ". Images leave them out: set kafka.bootstrap.servers");
        }
        Path log = settings.directory().resolve("broker.log");
        try {
            Files.createDirectories(settings.directory());
            Process process = new ProcessBuilder(command(settings))
                    .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
            if (process.inputReader(UTF_8).lines().noneMatch(BrokerMain.READY::equals)) {
                throw new IllegalStateException("The local broker did not start; " + log + " says why");
            }
            return new LocalBroker(settings, process);
        } catch (IOException failure) {
            throw new UncheckedIOException("The local broker cannot use " + settings.directory(), failure);
        }
    }

    private static List<String> command(BrokerSettings settings) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xms256m", "-Xmx1g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
        if (!settings.fullJit()) {
            command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        }
        command.addAll(List.of("-cp", settings.jars() + File.separator + "*", BrokerMain.class.getName()));
        command.add(settings.directory().toString());
        settings.properties().forEach((name, value) -> command.add(name + "=" + value));
        return command;
    }

    public BrokerSettings settings() {
        return settings;
    }

    public String address() {
        return settings.address();
    }

    public long pid() {
        return process.pid();
    }

    /** Ends the broker as a crash would. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Shuts the broker down cleanly, and waits for that. */
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        process.onExit().join();
    }
}
