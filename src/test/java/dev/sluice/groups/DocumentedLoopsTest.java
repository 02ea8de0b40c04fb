package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Installed;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the consumer loops of the manual, as they stand there. */
@QuarkusTest
class DocumentedLoopsTest extends ServiceTest {
    private static final String TOPIC = "invoices";
    private static final String GROUP = "billing";
    private static final List<String> VALUES = IntStream.range(0, 1_200)
            .mapToObj(i -> "{\"n\":" + i + ",\"note\":\"a\\n'é' $x\"}")
            .toList();

    @BeforeEach
    void writeOnce() {
        if (!kafka.companion().topics().list().contains(TOPIC)) {
            kafka.writeValues(kafka.newTopic(TOPIC, 3, Map.of()), VALUES);
        }
    }

    @Test
    void shell() throws Exception {
        Installed.program("curl");
        Installed.program("jq");
        printsEveryValueAndCommits("sh", Installed.program("sh"), "consumer.sh", "");
    }

    @Test
    void javaScript() throws Exception {
        printsEveryValueAndCommits("js", Installed.program("node"), "consumer.mjs", "");
    }

    @Test
    @Tag("long")
    void javaScriptWhosePagesOutlastTheirMembers() throws Exception {
        printsEveryValueAndCommits("js", Installed.program("node"), "consumer.mjs", """
                const print = console.log;
                console.log = (line) => {
                  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 70);
                  print(line);
                };
                """);
    }

    private void printsEveryValueAndCommits(String language, Path interpreter, String file, String prelude)
            throws Exception {
        Matcher loop = Pattern.compile("(?s)## A consumer loop.*?```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of("docs", "groups.md")));
        assertThat(loop.find()).isTrue();
        Path directory = Scratch.directory("loop");
        Files.writeString(directory.resolve(file), prelude + loop.group(1));
        ProcessBuilder command = new ProcessBuilder(interpreter.toString(), file)
                .directory(directory.toFile())
                .redirectOutput(directory.resolve("output").toFile())
                .redirectError(directory.resolve("errors").toFile());
        command.environment().put("SLUICE", "http://" + api.base().getAuthority());

        Process process = command.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }

        assertThat(process.exitValue())
                .as(Files.readString(directory.resolve("errors")))
                .isZero();
        assertThat(Files.readAllLines(directory.resolve("output"))).containsExactlyInAnyOrderElementsOf(VALUES);
        assertThat(Client.committed(kafka, GROUP).values().stream()
                        .mapToLong(offset -> offset)
                        .sum())
                .isEqualTo(VALUES.size());
        api.delete("/api/groups/" + GROUP).expect(204);
    }
}
