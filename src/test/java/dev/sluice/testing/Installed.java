package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Programs and texts that only some machines have. A test that lacks one is skipped, and in CI fails. */
public final class Installed {
    private Installed() {}

    public static Path program(String name) {
        return first(
                name,
                Splitter.on(File.pathSeparator)
                        .splitToStream(System.getenv("PATH"))
                        .map(directory -> Path.of(directory, name))
                        .filter(Files::isExecutable));
    }

    public static Path file(String path) {
        return first(path, Stream.of(Path.of(path)).filter(Files::exists));
    }

    private static Path first(String wanted, Stream<Path> candidates) {
        Optional<Path> found = candidates.findFirst();
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            assertThat(found).as(wanted).isPresent();
        }
        if (found.isEmpty()) {
            String reason = "Skipping a test, because " + wanted + " is not installed";
            // Maven counts skipped tests, and does not print why.
            System.out.println(reason);
            abort(reason);
        }
        return found.orElseThrow();
    }
}
