package dev.sluice.json;

import dev.sluice.problem.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Finds some fields of a document in the one pass that checks it, and decodes nothing. Of two fields with one name the last
 * counts, as in most parsers. Not thread-safe.
 */
public final class FieldPicker {
    private static final byte[] NOTHING = {};

    private final FieldTree<Span> root = new FieldTree<>("", new Span());
    private byte[] json = NOTHING;

    /** Where a field's value stands. It is empty for one that is missing. */
    private static final class Span {
        private int start;
        private int end;
    }

    /** One of the wanted fields, in whichever document was read last. */
    public final class Field {
        private final @Nullable Field parent;
        private final FieldTree<Span> place;

        private Field(@Nullable Field parent, FieldTree<Span> place) {
            this.parent = parent;
            this.place = place;
        }

        /** From now on, that one is wanted too. */
        public Field child(String name) {
            return new Field(this, place.child(name, Span::new));
        }

        /** Null if it is missing. */
        public @Nullable JsonSlice value() {
            return isFound() ? new JsonSlice(json, place.content.start, place.content.end) : null;
        }

        /** Whether it is missing because something on the way to it is neither an object nor null. */
        public boolean isObstructed() {
            return parent != null
                    && (parent.isFound() ? !parent.starts('{') && !parent.starts('n') : parent.isObstructed());
        }

        private boolean isFound() {
            return place.content.end > 0 && (parent == null || parent.isFound());
        }

        private boolean starts(char first) {
            return json[place.content.start] == first;
        }
    }

    /** The whole document. */
    public Field root() {
        return new Field(null, root);
    }

    /** Takes valid UTF-8. False if that is not one JSON value. */
    public boolean read(byte[] utf8) {
        json = utf8;
        JsonWalk walk = new JsonWalk(utf8, Json.MAX_EMBEDDED_DEPTH);
        try {
            pick(walk, root);
        } catch (Problem malformed) {
            return false;
        }
        return walk.isAtEnd();
    }

    /** Lets go of the document. */
    public void clear() {
        json = NOTHING;
        root.content.end = 0;
    }

    private static void pick(JsonWalk walk, FieldTree<Span> place) {
        for (int index = 0; index < place.children.size(); index++) {
            place.children.get(index).content.end = 0;
        }
        place.content.start = walk.position();
        if (place.children.isEmpty() || !walk.enter('{')) {
            walk.value();
        } else {
            while (walk.hasField()) {
                FieldTree<Span> child = walk.nameIn(place);
                if (child == null) {
                    walk.value();
                } else {
                    pick(walk, child);
                }
            }
        }
        place.content.end = walk.passed();
    }
}
