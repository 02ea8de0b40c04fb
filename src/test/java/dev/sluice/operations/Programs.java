package dev.sluice.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the command-line tools that some tests need. */
final class Programs {
    private Programs() {}

    record Outcome(int status, String output) {
        String ok() {
            assertThat(status).as(output).isZero();
            return output;
        }
    }

    /** Skips the test where a program is not on the PATH, and fails it under CI. */
    static void require(String... programs) {
        for (String program : programs) {
            boolean present = Splitter.on(File.pathSeparator)
                    .splitToStream(System.getenv("PATH"))
                    .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
            assumeTrue(present || "true".equals(System.getenv("CI")), program + " is not installed");
            assertThat(present).as("%s is installed", program).isTrue();
        }
    }

    static Outcome run(Path directory, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.onExit().join().exitValue(), output);
    }

    /** Starts a server that logs to the directory, and that ends with this JVM at the latest. */
    static Process serve(Path directory, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(command.get(0) + ".log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return process;
    }
}
