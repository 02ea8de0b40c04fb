package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** Runs the command-line tools that some tests need. */
public final class Programs {
    private Programs() {}

    public record Outcome(int status, String output) {
        public String ok() {
            assertThat(status).as(output).isZero();
            return output;
        }
    }

    public static Outcome run(Path directory, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.onExit().join().exitValue(), output);
    }

    /** Sends a signal, such as {@code STOP}, to a process of the test's own. */
    public static void signal(String name, long pid) {
        try {
            run(Path.of("."), List.of("sh", "-c", "kill -" + name + " " + pid)).ok();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Starts a server that logs to the directory, and that ends with this JVM at the latest. */
    public static Process serve(Path directory, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(command.get(0) + ".log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return process;
    }
}
