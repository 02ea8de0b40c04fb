package dev.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Empty directories under {@code target}, left in place so that a failed test's logs can be read. */
public final class Scratch {
    private Scratch() {}

    public static Path directory(String purpose) {
        try {
            Path parent = Files.createDirectories(Path.of("target", "scratch").toAbsolutePath());
            return Files.createTempDirectory(parent, purpose + "-");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
