package dev.sluice.pipelines.definition;

import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pipelines' settings as they were given. {@link ConfiguredPipelines} reads them. */
@ConfigMapping(prefix = "sluice")
interface PipelinesConfig {
    Map<String, Settings> pipelines();

    interface Settings {
        Optional<Boolean> enabled();

        Optional<String> type();

        Optional<String> source();

        Optional<String> target();

        Optional<String> deadLetterTopic();

        Optional<String> timestamps();

        Optional<String> generation();

        Optional<String> partitions();

        Optional<String> threads();

        Optional<String> where();

        Optional<String> time();

        Optional<String> key();

        Map<String, String> set();

        Optional<List<String>> remove();

        Optional<String> groupBy();

        Map<String, String> measures();

        Optional<String> tokenizer();

        Optional<String> field();

        Optional<List<String>> stopWords();

        Optional<Path> stopWordsFile();

        Optional<String> maxWordBytes();

        Optional<String> window();

        Optional<String> grace();

        Optional<String> retention();
    }
}
