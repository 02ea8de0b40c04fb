package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A page of the manual, whose examples a test follows as they are written. */
public final class ManualPage {
    private static final Pattern FENCED = Pattern.compile("(?ms)^```(\\w+)\n(.*?)^```$");
    /** Commands that only read may be repeated until a pipeline has caught up. */
    private static final Pattern CHANGES_SOMETHING = Pattern.compile(" (-d|-X|--data-binary) ");

    private final List<MatchResult> blocks;

    public ManualPage(String name) throws IOException {
        blocks = FENCED.matcher(Files.readString(Path.of("docs", name)))
                .results()
                .toList();
    }

    public List<String> blocks(String language) {
        return blocks.stream()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
    }

    /** Runs each shell block, and expects the text block behind it. One without holds definitions for those that follow. */
    public int runExamples(Api service) {
        String definitions = "";
        int examples = 0;
        for (int index = 0; index < blocks.size(); index++) {
            String commands = blocks.get(index).group(2);
            boolean hasOutput =
                    index + 1 < blocks.size() && blocks.get(index + 1).group(1).equals("text");
            if (hasOutput) {
                String script = definitions + commands;
                String expected = blocks.get(index + 1).group(2);
                await().pollDelay(Duration.ZERO)
                        .atMost(Duration.ofSeconds(60))
                        .until(
                                () -> {
                                    String output = run(script, service);
                                    if (CHANGES_SOMETHING.matcher(commands).find()) {
                                        assertThat(output).as(commands).isEqualToIgnoringNewLines(expected);
                                    }
                                    return output.strip();
                                },
                                org.hamcrest.Matchers.equalTo(expected.strip()));
                examples++;
            } else if (blocks.get(index).group(1).equals("sh")) {
                definitions += commands;
            }
        }
        return examples;
    }

    private static String run(String script, Api service) throws IOException {
        ProcessBuilder shell = new ProcessBuilder(
                        "sh",
                        "-c",
                        script.replace("localhost:8080/", service.base().getAuthority() + "/"))
                .redirectErrorStream(true);
        shell.environment().put("SLUICE", service.base().toString());
        return new String(shell.start().getInputStream().readAllBytes(), UTF_8);
    }
}
