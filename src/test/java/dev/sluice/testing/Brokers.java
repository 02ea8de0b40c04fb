package dev.sluice.testing;

import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** Clean, real brokers. */
public final class Brokers {
    public static final Path JARS = Path.of("target", "broker").toAbsolutePath();

    private static LocalBroker shared;

    private Brokers() {}

    public static BrokerSettings clean() {
        return BrokerSettings.singleNode(JARS, Scratch.directory("broker"), false);
    }

    /** The broker's jars, and one more that holds a plug-in. */
    public static Path jarsWith(Class<?> plugin) throws IOException {
        Path directory = Scratch.directory("jars");
        try (Stream<Path> jars = Files.list(JARS)) {
            for (Path jar : jars.toList()) {
                Files.createSymbolicLink(directory.resolve(jar.getFileName()), jar);
            }
        }
        String name = plugin.getName().replace('.', '/') + ".class";
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(directory.resolve("plugin.jar")))) {
            jar.putNextEntry(new JarEntry(name));
            Files.copy(Path.of("target", "test-classes", name), jar);
        }
        return directory;
    }

    /** One broker for all the tests of this JVM that neither stop it nor depend on its being empty. Do not close it. */
    public static synchronized String sharedAddress() {
        if (shared == null) {
            shared = LocalBroker.start(clean());
        }
        return shared.address();
    }
}
