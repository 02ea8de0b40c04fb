package dev.sluice.benchmark;

import dev.sluice.testing.PlainWords;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Produced;

/** The pipelines as Kafka Streams' tutorial writes them, in a JVM of their own. */
public final class Textbook {
    private static final Pattern NOT_WORD = Pattern.compile("\\W+");

    private Textbook() {}

    /** Takes the type, tokenizer, source and target, and then Streams' settings as {@code name=value}. */
    public static void main(String[] arguments) throws IOException {
        Benchmark.silenceKafka();
        boolean ascii = arguments[1].equals("ascii");
        StreamsBuilder builder = new StreamsBuilder();
        String source = arguments[2];
        switch (arguments[0]) {
            case "pipe" -> builder.stream(source).to(arguments[3]);
            case "aggregate" -> TextbookAggregate.totals(builder, source).to(arguments[3]);
            case "line-split" ->
                builder.<String, String>stream(source)
                        .flatMapValues(line -> ascii ? split(line) : PlainWords.unicode(line))
                        .to(arguments[3]);
            default ->
                builder.<String, String>stream(source)
                        .flatMapValues(line -> ascii ? split(line.toLowerCase(Locale.ROOT)) : PlainWords.folded(line))
                        .groupBy((key, word) -> word)
                        .count()
                        .toStream()
                        .to(arguments[3], Produced.with(Serdes.String(), Serdes.Long()));
        }
        Properties settings = new Properties();
        settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        Arrays.stream(arguments)
                .skip(4)
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        new KafkaStreams(builder.build(), settings).start();
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static List<String> split(String line) {
        return Arrays.stream(NOT_WORD.split(line))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
