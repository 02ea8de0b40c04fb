package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.broker.BrokerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Real dev mode, {@code ./mvnw quarkus:dev}, on a free port and in a copy of the project that a test may edit. */
public final class DevMode implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Path project = Scratch.directory("project");
    private final String port = BrokerSettings.freeAddresses(1).get(0).split(":")[1];

    private final Thread reaper = new Thread(this::kill);
    private volatile Process process;

    /** Copies what a fresh clone needs in order to run. Nothing is started yet. */
    public DevMode() throws IOException {
        for (String part : List.of("pom.xml", "mvnw", ".mvn", "src/main")) {
            try (Stream<Path> files = Files.walk(Path.of(part))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Files.createDirectories(project.resolve(file).getParent());
                    Files.copy(file, project.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    /** Waits for readiness. Settings are {@code name=value}. */
    public DevMode start(String... settings) throws IOException {
        List<String> command = new ArrayList<>(List.of("./mvnw", "-B", "-ntp", "quarkus:dev", "-Ddebug=false"));
        command.addAll(List.of("-Dquarkus.http.port=" + port, "-Dquarkus.devservices.enabled=false"));
        Arrays.stream(settings).forEach(setting -> command.add("-D" + setting));
        process = new ProcessBuilder(command)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .redirectOutput(project.resolve("dev.log").toFile())
                .start();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
                .ignoreException(UncheckedIOException.class)
                .untilAsserted(() -> api().get("/q/health/ready").ok());
        return this;
    }

    public Api api() {
        return new Api(URI.create("http://127.0.0.1:" + port));
    }

    /** Creates or replaces a file of the copy. Dev mode notices at a request, at most every two seconds. */
    public void write(String path, String content) throws IOException {
        Path file = project.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, content);
    }

    public void edit(String path, UnaryOperator<String> change) throws IOException {
        String before = Files.readString(project.resolve(path));
        write(
                path,
                assertThat(change.apply(before))
                        .as("the edited " + path)
                        .isNotEqualTo(before)
                        .actual());
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(project.resolve("dev.log")), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Maven's child is the service, and its child the broker. */
    private void kill() {
        if (process != null) {
            List<ProcessHandle> family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                    .toList();
            family.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(reaper);
    }
}
