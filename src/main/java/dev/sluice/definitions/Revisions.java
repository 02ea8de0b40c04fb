package dev.sluice.definitions;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the records of the log add up to. The highest revision of a name holds, and of two records with one revision
 * the first. Each record has a key of its own, so compaction cannot replace a winner with the loser behind it: it only
 * removes what has been given a tombstone.
 */
final class Revisions {
    private final Table<String, String, Winner> winners = HashBasedTable.create();
    private final Set<String> obsoleteKeys = new HashSet<>();

    private record Winner(String key, Definition definition) {}

    /** Takes the log's next record, which is null for a tombstone, and says whether it holds. */
    synchronized boolean add(String key, @Nullable Definition definition) {
        if (definition == null) {
            obsoleteKeys.remove(key);
            return false;
        }
        Winner current = winners.get(definition.kind(), definition.name());
        if (current != null && current.definition().revision() >= definition.revision()) {
            if (!current.key().equals(key)) {
                obsoleteKeys.add(key);
            }
            return false;
        }
        if (current != null) {
            obsoleteKeys.add(current.key());
        }
        winners.put(definition.kind(), definition.name(), new Winner(key, definition));
        return true;
    }

    synchronized Optional<Definition> find(String kind, String name) {
        return Optional.ofNullable(winners.get(kind, name)).map(Winner::definition);
    }

    synchronized Map<String, Definition> all(String kind) {
        ImmutableSortedMap.Builder<String, Definition> all = ImmutableSortedMap.naturalOrder();
        winners.row(kind).forEach((name, winner) -> all.put(name, winner.definition()));
        return all.buildOrThrow();
    }

    /** Of the records that have lost or been replaced, and have no tombstone yet. */
    synchronized List<String> obsoleteKeys() {
        return List.copyOf(obsoleteKeys);
    }
}
