package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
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

    /** A bit for the length of each child's name, modulo 64. */
    private long lengths;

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
            lengths |= 1L << child.utf8.length;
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

    /** Names are short, and a plain loop starts sooner than {@code Arrays.equals}. */
    @Nullable
    FieldTree<T> find(byte[] json, int from, int to) {
        if ((lengths & (1L << (to - from))) == 0) {
            return null;
        }
        for (int index = 0; index < children.size(); index++) {
            byte[] wanted = children.get(index).utf8;
            if (wanted.length == to - from) {
                int same = 0;
                while (same < wanted.length && wanted[same] == json[from + same]) {
                    same++;
                }
                if (same == wanted.length) {
                    return children.get(index);
                }
            }
        }
        return null;
    }
}
