package dev.sluice.operations.nativeimage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the sources-only native build hands to GraalVM: Quarkus's metadata, Sluice's own and the libraries'. */
final class Metadata {
    private static final Path SOURCES = Path.of("target", "native-check", "native-sources");

    private final ListMultimap<String, JsonNode> reflection = ArrayListMultimap.create();
    private final Set<String> jni = new HashSet<>();
    private final Set<String> serialization = new HashSet<>();
    private final List<Pattern> resources = new ArrayList<>();
    private final List<String> initializedAtRunTime = new ArrayList<>();
    private final Set<String> entries = new HashSet<>();
    private final String arguments = Files.readString(SOURCES.resolve("native-image.args"));

    Metadata() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES)) {
            for (Path path :
                    files.filter(file -> file.toString().endsWith(".jar")).toList()) {
                try (JarFile jar = new JarFile(path.toFile())) {
                    for (JarEntry entry : Collections.list(jar.entries())) {
                        entries.add(entry.getName());
                        if (entry.getName().startsWith("META-INF/native-image/")) {
                            add(entry.getName(), jar.getInputStream(entry));
                        } else if (entry.getName().endsWith("/CacheConstructorsFeature.class")) {
                            addCaches(jar.getInputStream(entry));
                        }
                    }
                }
            }
        }
    }

    private void add(String name, InputStream content) throws IOException {
        switch (name.substring(name.lastIndexOf('/') + 1)) {
            case "reflect-config.json" ->
                Reply.JSON
                        .readTree(content)
                        .forEach(type -> reflection.put(type.path("name").asText(), type));
            case "jni-config.json" -> jni.addAll(Reply.JSON.readTree(content).findValuesAsText("name"));
            case "serialization-config.json" ->
                serialization.addAll(Reply.JSON.readTree(content).findValuesAsText("name"));
            case "resource-config.json" ->
                Reply.JSON.readTree(content).at("/resources/includes").findValuesAsText("pattern").stream()
                        .map(Pattern::compile)
                        .forEach(resources::add);
            case "native-image.properties" ->
                Pattern.compile("--initialize-at-run-time=([\\w.,$]+)")
                        .matcher(new String(content.readAllBytes(), UTF_8))
                        .results()
                        .forEach(option ->
                                initializedAtRunTime.addAll(Splitter.on(',').splitToList(option.group(1))));
            default -> {}
        }
    }

    /** Quarkus registers a fixed list of Caffeine's generated classes, in code. */
    private void addCaches(InputStream feature) throws IOException {
        Pattern.compile("com\\.github\\.benmanes\\.caffeine\\.cache\\.[A-Z]+")
                .matcher(new String(feature.readAllBytes(), ISO_8859_1))
                .results()
                .forEach(name ->
                        reflection.put(name.group(), Reply.JSON.valueToTree(Map.of("allDeclaredConstructors", true))));
    }

    String arguments() {
        return arguments;
    }

    boolean isInitializedAtRunTime(String type) {
        return initializedAtRunTime.stream().anyMatch(type::startsWith);
    }

    boolean allowsJni(String type) {
        return jni.contains(type);
    }

    /** The names of everything in the jars. */
    Set<String> entries() {
        return entries;
    }

    /** One of Quarkus's features adds a library, for the platform of the build. */
    boolean includes(String resource) {
        return resources.stream().anyMatch(pattern -> pattern.matcher(resource).matches())
                || (resource.startsWith("librocksdbjni-") && arguments.contains("KafkaStreamsFeature"));
    }

    boolean covers(Lookup lookup) {
        List<JsonNode> registrations = reflection.get(lookup.owner());
        return switch (lookup.kind()) {
            case RESOURCE -> includes(lookup.owner());
            case SERIALIZATION -> serialization.contains(lookup.owner());
            case CLASS, ARRAY -> !registrations.isEmpty() || serialization.contains(lookup.owner());
            case CONSTRUCTOR -> opens(registrations, "Constructors", "methods", lookup.member());
            case METHOD -> opens(registrations, "Methods", "methods", lookup.member());
            case FIELD -> opens(registrations, "Fields", "fields", lookup.member());
        };
    }

    private static boolean opens(List<JsonNode> registrations, String kind, String list, String member) {
        return registrations.stream()
                .anyMatch(type -> type.path("allDeclared" + kind).asBoolean()
                        || type.path("allPublic" + kind).asBoolean()
                        || type.path(list).findValuesAsText("name").contains(member));
    }
}
