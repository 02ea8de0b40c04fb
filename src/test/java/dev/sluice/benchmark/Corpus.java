package dev.sluice.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import dev.sluice.testing.Kafka;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Real text from Debian packages, as lines that are not blank. */
record Corpus(String name, List<String> lines) {
    static final int PARTITIONS = 4;

    static Corpus gcide() throws IOException {
        try (InputStream text =
                new GZIPInputStream(Files.newInputStream(installed("/usr/share/dictd/gcide.dict.dz", "dict-gcide")))) {
            return new Corpus("dict-gcide", linesOf(new String(text.readAllBytes(), ISO_8859_1)));
        }
    }

    /** Takes a file or a directory under the fortunes. */
    static Corpus fortunes(String debianPackage, String path) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.walk(installed("/usr/share/games/fortunes/" + path, debianPackage))) {
            for (Path file : files.sorted().toList()) {
                if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                        && !file.toString().endsWith(".dat")) {
                    lines.addAll(linesOf(new String(Files.readAllBytes(file), UTF_8)));
                }
            }
        }
        lines.removeIf("%"::equals);
        return new Corpus(debianPackage, lines);
    }

    private static Path installed(String path, String debianPackage) {
        Preconditions.checkState(Files.exists(Path.of(path)), "This suite needs Debian's %s", debianPackage);
        return Path.of(path);
    }

    private static List<String> linesOf(String text) {
        return text.lines().filter(line -> !line.isBlank()).toList();
    }

    /** The first lines of the text, repeated as often as it takes. */
    Iterable<String> first(int count) {
        return Iterables.limit(Iterables.cycle(lines), count);
    }

    /** Writes keyless lines to a new topic, in runs that go round the partitions. */
    static String load(Kafka kafka, Iterable<String> lines) {
        String topic = kafka.newTopic(PARTITIONS);
        try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of("batch.size", 262_144, "linger.ms", 50))) {
            int index = 0;
            for (String line : lines) {
                producer.send(new ProducerRecord<>(topic, index++ / 1_000 % PARTITIONS, null, Kafka.bytes(line)));
            }
        }
        return topic;
    }
}
