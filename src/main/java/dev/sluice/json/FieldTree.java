package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names that lead to some places in a document. Each node stands for one place. */
final class FieldTree<T> {
    final String name;
    final List<FieldTree<T>> children = new ArrayList<>();

    /** What the tree's user keeps for the place. */
    final T content;

    private final byte[] utf8;

    FieldTree(String name, T content) {
        this.name = name;
        this.content = content;
        utf8 = name.getBytes(UTF_8);
    }

    /** Adds it if need be. */
    FieldTree<T> child(String childName, Supplier<T> fresh) {
        FieldTree<T> child = find(childName);
        if (child == null) {
            child = new FieldTree<>(childName, fresh.get());
            children.add(child);
        }
        return child;
    }

    @Nullable
    FieldTree<T> find(String childName) {
        for (FieldTree<T> child : children) {
            if (child.name.equals(childName)) {
                return child;
            }
        }
        return null;
    }

    /** Decodes only a name with escapes. */
    @Nullable
    FieldTree<T> find(JsonSlice quoted) {
        int from = quoted.start() + 1;
        int to = quoted.end() - 1;
        if (!quoted.hasNoEscapes()) {
            return find(quoted.text());
        }
        for (int index = 0; index < children.size(); index++) {
            byte[] wanted = children.get(index).utf8;
            if (wanted.length == to - from && Arrays.equals(wanted, 0, wanted.length, quoted.body(), from, to)) {
                return children.get(index);
            }
        }
        return null;
    }
}
