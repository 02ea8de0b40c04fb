package dev.sluice.faults;

import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Writes numbered records in one mode, under a key of its own, and never sends one twice. So each repeat in the topic is
 * Sluice's, and each key's numbers must rise.
 */
final class OrderWriter {
    private static final int RECORDS_A_REQUEST = 20;

    private final String name;
    private final String path;
    private final boolean streamed;
    private final Supplier<PackagedService> replica;
    private final Map<String, List<Integer>> confirmed = new HashMap<>();
    private final Map<String, PackagedService> takenBy = new HashMap<>();
    private final List<String> refusals = new ArrayList<>();
    private int next;
    private int cutOffs;

    OrderWriter(String name, String path, boolean streamed, Supplier<PackagedService> replica) {
        this.name = name;
        this.path = path;
        this.streamed = streamed;
        this.replica = replica;
    }

    void write() {
        PackagedService service = replica.get();
        if (!service.process().isAlive()) {
            // Its successor has the same port, and gets no calls until it is ready.
            return;
        }
        // Nothing orders a request that was cut off and the next, nor two replicas' async records.
        String key = name + "-" + cutOffs + (isAsync() ? "-" + service.process().pid() : "");
        List<Integer> numbers =
                IntStream.range(next, next + RECORDS_A_REQUEST).boxed().toList();
        next += RECORDS_A_REQUEST;
        List<String> records = numbers.stream()
                .map(number -> "{\"key\":\"" + key + "\",\"value\":\"" + key + " " + number + "\"}")
                .toList();
        Optional<Reply> reply = Clients.unlessCutOff(() -> streamed
                ? service.api().post(path, "application/x-ndjson", String.join("\n", records))
                : service.api().post(path, "{\"records\":" + records + "}"));
        if (reply.isEmpty()) {
            cutOffs++;
        } else if (reply.get().status() / 100 == 2 && !reply.get().text().contains("\"error\"")) {
            confirmed.computeIfAbsent(key, any -> new ArrayList<>()).addAll(numbers);
            takenBy.put(key, service);
        } else {
            cutOffs++;
            refusals.add(name + ": " + reply.get().text());
        }
    }

    private boolean isAsync() {
        return path.contains("async");
    }

    List<String> refusals() {
        return refusals;
    }

    long confirmed() {
        return confirmed.values().stream().mapToLong(List::size).sum();
    }

    /** A killed replica loses the async records in its memory, as the manual says, but those are the last of their key. */
    long lost(Map<String, List<Integer>> stored) {
        return confirmed.entrySet().stream()
                .mapToLong(entry -> {
                    Set<Integer> found = new HashSet<>(stored.getOrDefault(entry.getKey(), List.of()));
                    int last =
                            isAsync() && !takenBy.get(entry.getKey()).process().isAlive()
                                    ? found.stream().max(Integer::compare).orElse(-1)
                                    : Integer.MAX_VALUE;
                    return entry.getValue().stream()
                            .filter(number -> number <= last && !found.contains(number))
                            .count();
                })
                .sum();
    }
}
