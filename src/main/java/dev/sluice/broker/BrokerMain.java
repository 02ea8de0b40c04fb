package dev.sluice.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import org.apache.kafka.common.utils.Time;

/**
 * The local broker's process: one KRaft node that lives until its standard input closes. The broker's classes are on
 * this process's class path alone, hence the reflection.
 */
public final class BrokerMain {
    static final String READY = "ready";
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(20);

    private BrokerMain() {}

    /** Takes the directory, then the broker's settings as {@code name=value}. */
    public static void main(String[] arguments) {
        int status = 1;
        try {
            Properties settings = new Properties();
            Arrays.stream(arguments)
                    .skip(1)
                    .map(pair -> pair.split("=", 2))
                    .forEach(pair -> settings.put(pair[0], pair[1]));
            run(Path.of(arguments[0]), settings);
            status = 0;
        } catch (IOException | ReflectiveOperationException | InterruptedException | RuntimeException failure) {
            System.getLogger("broker").log(System.Logger.Level.ERROR, "The broker failed", failure);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private static void run(Path directory, Properties settings)
            throws IOException, ReflectiveOperationException, InterruptedException {
        try (FileChannel lock =
                FileChannel.open(directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            awaitLock(lock, directory);
            formatOnce(directory, settings);
            Class<?> configType = Class.forName("kafka.server.KafkaConfig");
            Object config = configType.getMethod("fromProps", Properties.class).invoke(null, settings);
            Class<?> serverType = Class.forName("kafka.server.KafkaRaftServer");
            Object server = serverType.getConstructor(configType, Time.class).newInstance(config, Time.SYSTEM);
            Thread serviceEnd = new Thread(BrokerMain::awaitEndOfInput);
            serviceEnd.start();
            serverType.getMethod("startup").invoke(server);
            outliveInterrupts();
            System.out.println(READY);
            serviceEnd.join();
            serverType.getMethod("shutdown").invoke(server);
        }
    }

    /** After a quick restart, the previous broker may still be closing its files. */
    private static void awaitLock(FileChannel lock, Path directory) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(LOCK_PATIENCE);
        while (lock.tryLock() == null) {
            if (Instant.now().isAfter(deadline)) {
                throw new IOException("Another broker is using " + directory);
            }
            Thread.sleep(50);
        }
    }

    private static void formatOnce(Path directory, Properties settings)
            throws IOException, ReflectiveOperationException {
        if (Files.exists(Path.of(settings.getProperty("log.dirs"), "meta.properties"))) {
            return;
        }
        Path file = directory.resolve("format.properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
        String[] command = {"format", "--cluster-id=" + settings.getProperty("cluster.id"), "--config=" + file};
        Class.forName("kafka.tools.StorageTool")
                .getMethod("execute", String[].class, PrintStream.class)
                .invoke(null, command, System.err);
        Files.delete(file);
    }

    /** Ctrl-C reaches the service and the broker together, and the service needs the broker for its last commit. */
    private static void outliveInterrupts() {
        Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
    }

    private static void awaitEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
