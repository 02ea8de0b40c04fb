package dev.sluice.pipelines.definition;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.sluice.cluster.InternalNames;
import dev.sluice.definitions.Origin;
import dev.sluice.problem.Problem;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.SmallRyeConfigBuilderCustomizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads {@code sluice.pipelines.*}. A pipeline with a wrong setting is registered with its fault. */
public final class ConfiguredPipelines {
    private static final String FILE = "stop-words-file";

    private ConfiguredPipelines() {}

    /** Keeps a misspelt setting from stopping the whole service. */
    public static final class Lenience implements SmallRyeConfigBuilderCustomizer {
        @Override
        public void configBuilder(SmallRyeConfigBuilder builder) {
            builder.withMappingIgnore(PipelineSettings.PREFIX + "**");
        }
    }

    /** By name. One that is turned off and incomplete is left out: a starter pipeline is so in other profiles. */
    static Map<String, Registration> read(PipelinesConfig config, Iterable<String> properties, InternalNames names) {
        Map<String, String> misspelt = misspelt(properties);
        Map<String, Registration> all = new TreeMap<>();
        for (String name : Sets.union(config.pipelines().keySet(), misspelt.keySet())) {
            PipelineSettings settings =
                    new PipelineSettings(name, Origin.CONFIGURATION, JsonNodeFactory.instance.objectNode());
            try {
                Optional.ofNullable(config.pipelines().get(name)).ifPresent(given -> fill(settings, given));
                if (misspelt.containsKey(name)) {
                    throw Problem.invalidRequest(
                            misspelt.get(name) + " is no setting of a pipeline; known are " + PipelineSettings.KNOWN);
                }
                all.put(name, new Registration(settings, PipelineReader.read(settings, names), 0, null));
            } catch (Problem wrong) {
                if (settings.json().path("enabled").asBoolean(true)) {
                    all.put(name, new Registration(settings, null, 0, wrong.detail()));
                }
            }
        }
        return all;
    }

    /** A property for each pipeline that has any. From the environment, a name has dots for its dashes. */
    private static Map<String, String> misspelt(Iterable<String> properties) {
        List<String> endings = Stream.concat(PipelineSettings.KNOWN.stream(), Stream.of(FILE))
                .map(setting -> "." + setting.replace('-', '.'))
                .toList();
        Map<String, String> misspelt = new HashMap<>();
        for (String property : properties) {
            String dotted = property.toLowerCase(Locale.ROOT)
                    .replaceFirst("\\[\\d+]$", "")
                    .replace('-', '.');
            if (property.startsWith(PipelineSettings.PREFIX)
                    && endings.stream().noneMatch(dotted::endsWith)
                    && !dotted.contains(".set.")
                    && !dotted.contains(".measures.")) {
                misspelt.put(
                        property.substring(PipelineSettings.PREFIX.length()).replaceFirst("\\..*", ""), property);
            }
        }
        return misspelt;
    }

    private static void fill(PipelineSettings settings, PipelinesConfig.Settings given) {
        ObjectNode json = settings.json();
        given.type().ifPresent(text -> json.put("type", text));
        given.source().ifPresent(text -> json.put("source", text));
        given.target().ifPresent(text -> json.put("target", text));
        given.enabled().ifPresent(on -> json.put("enabled", on));
        given.partitions().ifPresent(text -> json.put("partitions", text));
        given.threads().ifPresent(text -> json.put("threads", text));
        given.where().ifPresent(text -> json.put("where", text));
        given.time().ifPresent(text -> json.put("time", text));
        given.key().ifPresent(text -> json.put("key", text));
        new TreeMap<>(given.set())
                .forEach((pointer, text) -> json.withObjectProperty("set").put(pointer, text));
        given.remove().ifPresent(pointers -> pointers.forEach(json.withArrayProperty("remove")::add));
        given.groupBy().ifPresent(text -> json.put("groupBy", text));
        new TreeMap<>(given.measures())
                .forEach((name, text) -> json.withObjectProperty("measures").put(name, text));
        given.tokenizer().ifPresent(text -> json.put("tokenizer", text));
        given.field().ifPresent(text -> json.put("field", text));
        given.maxWordBytes().ifPresent(text -> json.put("maxWordBytes", text));
        given.timestamps().ifPresent(text -> json.put("timestamps", text));
        given.window().ifPresent(text -> json.put("window", text));
        given.grace().ifPresent(text -> json.put("grace", text));
        given.retention().ifPresent(text -> json.put("retention", text));
        given.deadLetterTopic().ifPresent(text -> json.put("deadLetterTopic", text));
        given.generation().ifPresent(text -> json.put("generation", text));
        given.stopWords().ifPresent(words -> words.forEach(json.withArrayProperty("stopWords")::add));
        given.stopWordsFile()
                .ifPresent(file -> json.withArrayProperty("stopWords").add(textOf(file, settings)));
    }

    private static String textOf(Path file, PipelineSettings settings) {
        try {
            return Files.readString(file);
        } catch (IOException unreadable) {
            throw settings.wrong(FILE, "names " + file + ", which is not a readable UTF-8 file");
        }
    }
}
