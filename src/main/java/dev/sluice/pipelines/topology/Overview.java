package dev.sluice.pipelines.topology;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyDescription;

/** Describes several topologies as one, which they cannot be: a topology reads each topic once. It is never run. */
public final class Overview extends Topology {
    private static final Pattern NUMBER = Pattern.compile("(?<=Sub-topology: )\\d+");

    private final Supplier<List<TopologyDescription>> parts;

    Overview(Supplier<List<TopologyDescription>> parts) {
        this.parts = parts;
    }

    @Override
    public synchronized TopologyDescription describe() {
        List<TopologyDescription.Subtopology> all = parts.get().stream()
                .flatMap(part -> part.subtopologies().stream())
                .toList();
        return new TopologyDescription() {
            @Override
            public Set<Subtopology> subtopologies() {
                return new LinkedHashSet<>(all);
            }

            @Override
            public Set<GlobalStore> globalStores() {
                return Set.of();
            }

            @Override
            public String toString() {
                AtomicInteger number = new AtomicInteger();
                String text =
                        all.stream().map(String::valueOf).collect(Collectors.joining("  ", "Topologies:\n  ", ""));
                return NUMBER.matcher(text).replaceAll(old -> String.valueOf(number.getAndIncrement()));
            }
        };
    }
}
