package dev.sluice.json;

import com.fasterxml.jackson.core.JsonPointer;
import dev.sluice.problem.Problem;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sets and removes members by JSON Pointer. All others are copied as they stand, so they keep their order and digits. An
 * array's indexes are those from before any removal. Not thread-safe.
 */
public final class JsonEditor {
    private static final String PAST_THE_END = "-";
    private static final int MOST_STEPS = 100;

    private final FieldTree<Edit> root = new FieldTree<>("", new Edit(""));
    private final JsonBuffer out = new JsonBuffer(256);

    private long mostBytes;

    private static final class Edit {
        private final String pointer;
        private @Nullable Supplier<byte[]> replacement;
        private boolean removes;

        /** Here or further down. */
        private boolean sets;

        private boolean met;

        Edit(String pointer) {
            this.pointer = pointer;
        }
    }

    /** Objects on the way are created. The supplier gives JSON. Throws a problem if the pointer overlaps with another. */
    public void set(JsonPointer pointer, Supplier<byte[]> value) {
        place(pointer, true).replacement = value;
    }

    /** Throws a problem if the pointer overlaps with another. */
    public void remove(JsonPointer pointer) {
        place(pointer, false).removes = true;
    }

    private Edit place(JsonPointer pointer, boolean sets) {
        FieldTree<Edit> place = root;
        int steps = 0;
        for (JsonPointer rest = pointer; !rest.matches() && !isEdited(place.content); rest = rest.tail()) {
            if (++steps > MOST_STEPS) {
                throw Problem.invalidRequest("a pointer may have at most " + MOST_STEPS + " steps");
            }
            String name = rest.getMatchingProperty();
            String way = place.content.pointer + JsonPointer.empty().appendProperty(name);
            place.content.sets |= sets;
            place = place.child(name, () -> new Edit(way));
        }
        if (isEdited(place.content) || !place.children.isEmpty()) {
            throw Problem.invalidRequest(Problem.quote(pointer.toString()) + " overlaps with another pointer");
        }
        place.content.sets = sets;
        return place.content;
    }

    private static boolean isEdited(Edit edit) {
        return edit.removes || edit.replacement != null;
    }

    /** Takes valid UTF-8. Throws a problem if that is not JSON, has no place for what is to be set, or grows past the limit. */
    public byte[] apply(byte[] json, long maxBytes) {
        mostBytes = maxBytes;
        out.clear();
        JsonWalk walk = new JsonWalk(json, Json.MAX_EMBEDDED_DEPTH);
        edit(walk, root);
        if (!walk.isAtEnd()) {
            throw Problem.invalidRequest("Malformed JSON: it goes on after its value");
        }
        return out.take();
    }

    private void edit(JsonWalk walk, @Nullable FieldTree<Edit> place) {
        if (place == null) {
            copy(walk.value());
        } else if (place.content.replacement != null) {
            walk.value();
            create(place);
        } else if (walk.enter('{')) {
            editObject(walk, place);
        } else if (walk.enter('[')) {
            editArray(walk, place);
        } else {
            JsonSlice scalar = walk.value();
            if (!place.content.sets) {
                copy(scalar);
            } else if (scalar.isNull()) {
                create(place);
            } else {
                throw Problem.invalidRequest(describe(place) + " is no object");
            }
        }
    }

    private void editObject(JsonWalk walk, FieldTree<Edit> place) {
        int opened = open('{', place);
        while (walk.hasField()) {
            int name = walk.position();
            FieldTree<Edit> child = walk.nameIn(place);
            if (keeps(walk, child, opened)) {
                copy(walk.since(name));
                edit(walk, child);
            }
        }
        addMissingFields(place, opened);
    }

    private void editArray(JsonWalk walk, FieldTree<Edit> place) {
        int opened = open('[', place);
        for (int index = 0; walk.hasElement(); index++) {
            FieldTree<Edit> child = place.find(Integer.toString(index));
            if (keeps(walk, child, opened)) {
                edit(walk, child);
            }
        }
        for (FieldTree<Edit> child : place.children) {
            if (child.content.sets && !child.content.met) {
                if (!child.name.equals(PAST_THE_END)) {
                    throw Problem.invalidRequest(
                            describe(place) + " is an array without the element " + Problem.quote(child.name));
                }
                separate(opened);
                create(child);
            }
        }
        out.raw(']');
    }

    /** Steps over a member that is removed, or else writes the comma before it. */
    private boolean keeps(JsonWalk walk, @Nullable FieldTree<Edit> member, int opened) {
        if (member != null) {
            member.content.met = true;
            if (member.content.removes) {
                walk.value();
                return false;
            }
        }
        separate(opened);
        return true;
    }

    private void create(FieldTree<Edit> place) {
        if (place.content.replacement != null) {
            if (out.raw(place.content.replacement.get()).size() > mostBytes) {
                throw Problem.invalidRequest("It would have more than " + mostBytes + " bytes");
            }
        } else if (place.children.stream().allMatch(child -> child.name.equals(PAST_THE_END))) {
            out.raw('[');
            create(place.children.get(0));
            out.raw(']');
        } else {
            addMissingFields(place, open('{', place));
        }
    }

    private void addMissingFields(FieldTree<Edit> place, int opened) {
        for (FieldTree<Edit> child : place.children) {
            if (child.content.sets && !child.content.met) {
                separate(opened);
                out.string(child.name).raw(':');
                create(child);
            }
        }
        out.raw('}');
    }

    private int open(char bracket, FieldTree<Edit> place) {
        place.children.forEach(child -> child.content.met = false);
        return out.raw(bracket).size();
    }

    private void separate(int opened) {
        if (out.size() > opened) {
            out.raw(',');
        }
    }

    private void copy(JsonSlice slice) {
        out.raw(slice.body(), slice.start(), slice.end());
    }

    private static String describe(FieldTree<Edit> place) {
        return place.content.pointer.isEmpty() ? "The value" : Problem.quote(place.content.pointer);
    }
}
