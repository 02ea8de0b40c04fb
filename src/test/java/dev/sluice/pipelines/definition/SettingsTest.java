package dev.sluice.pipelines.definition;

import static dev.sluice.pipelines.definition.Configured.pipeline;
import static dev.sluice.pipelines.definition.Configured.registered;
import static dev.sluice.pipelines.definition.Configured.wordCount;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type=wordcount                | type must be one of [pipe, line-split, word-count, aggregate, table], not "wordcount"
            type=                         | type is not set
            source=a b                    | source: "a b" is not a topic name
            target=__consumer_offsets     | target names the internal topic
            tokeniser=ascii               | tokeniser is no setting
            threads=17                    | threads must be a whole number from 1 to 16
            tokenizer=latin               | tokenizer must be one of [unicode, ascii]
            timestamps=now                | timestamps must be one of [record, wall-clock]
            partitions=0                  | partitions must be a whole number from 1 to 1000
            generation=two                | generation must be a whole number
            field=text                    | field must be a JSON Pointer
            stop-words-file=/no/such/file | stop-words-file names /no/such/file
            window=soon                   | window must be a duration
            window=0s                     | window must be a duration
            window=5m;retention=1m        | retention must be a duration such as 5m, from 360s
            window=1s;retention=30d       | retention spans more than 10080 windows
            grace=1m                      | grace is set, but the pipeline has no window
            type=line-split;window=5m     | window is set, but only aggregate and word-count have windows
            type=pipe;tokenizer=ascii     | tokenizer is set, but only line-split and word-count look at words
            where=value.a >               | where does not compile: at line 1, column 10
            key=value.id                  | key is set, but only a pipe reshapes
            measures.n=count()            | measures is set, but only an aggregate
            type=table                    | target is set, but a table writes no topic
            time=offset;timestamps=wall-clock        | timestamps is set, but time
            type=aggregate;measures.n=total(value)   | measures.n must be count(), count(x), sum(x)
            type=aggregate;measures.n=sum(valu.a)    | measures.n does not compile: at line 1, column 5
            type=pipe;remove=card                    | remove must be a JSON Pointer
            type=pipe;set."/a/b"=1;remove=/a         | set and remove: "/a" overlaps
            """)
    void namesAWrongSetting(String settings, String sentence) {
        assertThat(wordCount(settings.split(";")).fault()).startsWith("sluice.pipelines.word-count." + sentence);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a>a                  | The pipelines [p0] form a cycle
            x>a a>b b>c c>a2 c>b | both write to topic "b"
            a>b b>c c>a          | The pipelines [p2, p0, p1] form a cycle
            app-dead-letters>b   | writes to topic "app-dead-letters", which is the source of the pipeline "p0"
            a>app-dead-letters   | which takes the dead letters
            """)
    void namesPipelinesThatDoNotFitTogether(String links, String sentence) {
        String[] pairs = links.split(" ");
        String[] settings = IntStream.range(0, pairs.length)
                .mapToObj(index -> pipeline(
                        "p" + index,
                        "pipe",
                        pairs[index].split(">")[0],
                        pairs[index].split(">")[1]))
                .toArray(String[]::new);

        List<Pipeline> all = registered(settings).values().stream()
                .map(Registration::pipeline)
                .toList();

        assertThat(PipelineGraph.conflict(all.get(all.size() - 1), all.subList(0, all.size() - 1)))
                .get()
                .asString()
                .contains(sentence);
    }

    @Test
    void leavesOutOnlyADisabledPipelineThatIsIncomplete() {
        assertThat(registered(pipeline("a", "pipe", "x", "y"), "a.enabled=false", "b.enabled=false", "c.type=pipe"))
                .containsOnlyKeys("a", "c");
    }

    @Test
    void readsStopWordsAsPeopleSaveThem(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("stop.txt"), "\ufeffThe\r\n\r\n  AND \rCafe\u0301");

        assertThat(wordCount("stop-words=a, Of", "stop-words-file=" + file)
                        .pipeline()
                        .words()
                        .stopWords())
                .containsExactly("a", "and", "café", "of", "the");
    }
}
