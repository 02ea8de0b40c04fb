package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import dev.sluice.broker.BrokerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The packaged service in a process of its own, on a free loopback port. Settings in capitals are environment variables. */
public final class PackagedService implements AutoCloseable {
    /** {@code -Drunner=...} tries the tests on another build. */
    public static final Path RUNNER = Path.of(System.getProperty("runner", "target/quarkus-app/quarkus-run.jar"))
            .toAbsolutePath();
    /** For tests that measure nothing. */
    public static final List<String> QUICK_JVM = List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    /** The service gets those of the image, so that it takes the memory that it would in a pod. */
    private static final Pattern MALLOC_SETTING = Pattern.compile("(MALLOC_\\w+)=(\\d+)");

    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Path runner;
    private final List<String> jvmOptions;
    private final Map<String, String> settings;
    private final Path log;
    private final Process process;
    private final Api api;

    private PackagedService(Path runner, List<String> jvmOptions, Map<String, String> given) {
        Path directory = Scratch.directory("service");
        this.runner = runner;
        this.jvmOptions = jvmOptions;
        settings = new HashMap<>(given);
        settings.putIfAbsent("sluice.state-dir", directory.resolve("state").toString());
        settings.putIfAbsent(
                "quarkus.http.port", BrokerSettings.freeAddresses(1).get(0).split(":")[1]);
        api = new Api(URI.create("http://127.0.0.1:" + settings.get("quarkus.http.port")));
        log = directory.resolve("service.log");
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmOptions);
        Map<String, String> variables = Maps.filterKeys(settings, name -> name.matches("[A-Z_]+"));
        Maps.filterKeys(settings, name -> !variables.containsKey(name))
                .forEach((name, value) -> command.add("-D" + name + "=" + value));
        command.addAll(List.of("-jar", runner.toString()));
        try {
            ProcessBuilder builder = new ProcessBuilder(command);
            builder.environment().putAll(variables);
            MALLOC_SETTING
                    .matcher(Files.readString(Path.of("src/main/docker/Dockerfile.jvm")))
                    .results()
                    .forEach(setting -> builder.environment().put(setting.group(1), setting.group(2)));
            process = builder.directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** Starts with a 256 MB heap, and waits for readiness. */
    public static PackagedService start(Map<String, String> settings) {
        return launch(QUICK_JVM, settings).awaitReady();
    }

    /** Starts, and does not wait. */
    public static PackagedService launch(List<String> jvmOptions, Map<String, String> settings) {
        return launch(RUNNER, jvmOptions, settings);
    }

    public static PackagedService launch(Path runner, List<String> jvmOptions, Map<String, String> settings) {
        return new PackagedService(runner, jvmOptions, settings);
    }

    /** The output of a start that must fail. */
    public static String refusal(Map<String, String> settings) {
        try (PackagedService service = launch(QUICK_JVM, settings)) {
            await().atMost(PATIENCE).until(() -> !service.process.isAlive());
            assertThat(service.process.exitValue()).isNotZero();
            return service.log();
        }
    }

    /** A new process with the same settings, port and state. It does not wait. */
    public PackagedService relaunch() {
        return launch(runner, jvmOptions, settings);
    }

    public PackagedService awaitReady() {
        return awaitHealth("ready");
    }

    public PackagedService awaitLive() {
        return awaitHealth("live");
    }

    private PackagedService awaitHealth(String kind) {
        await().atMost(PATIENCE)
                .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
                .ignoreException(UncheckedIOException.class)
                .untilAsserted(() -> api.get("/q/health/" + kind).ok());
        return this;
    }

    public Api api() {
        return api;
    }

    public Process process() {
        return process;
    }

    public Path stateDirectory() {
        return Path.of(settings.get("sluice.state-dir"));
    }

    /** Linux alone tells. */
    public long peakResidentMegabytes() throws IOException {
        String peak = Files.readAllLines(Installed.file("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .findAny()
                .orElseThrow();
        return Long.parseLong(peak.replaceAll("\\D", "")) >> 10;
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** SIGTERM, and waits for the end. */
    public void stop() {
        process.destroy();
        await().atMost(PATIENCE).until(() -> !process.isAlive());
    }

    /** {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
