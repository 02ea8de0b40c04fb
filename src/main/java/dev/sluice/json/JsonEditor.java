package dev.sluice.json;

import com.fasterxml.jackson.core.JsonPointer;
import dev.sluice.problem.Problem;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sets and removes members by JSON Pointer. All else is copied as it stands, so members keep their order and digits. An
 * array's indexes are those from before any removal. Not thread-safe.
 */
public final class JsonEditor {
    private static final String PAST_THE_END = "-";
    private static final int MOST_STEPS = 100;

    private final FieldTree<Edit> root = new FieldTree<>("", new Edit(""));
    private final JsonBuffer out = new JsonBuffer(256);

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
        out.clear();
        return new Pass(json, maxBytes).run();
    }

    /** Over one document. What lies between two edits is copied in one piece. */
    private final class Pass {
        private final byte[] json;
        private final long maxBytes;
        private final JsonWalk walk;
        private int copied;

        Pass(byte[] json, long maxBytes) {
            this.json = json;
            this.maxBytes = maxBytes;
            walk = new JsonWalk(json, Json.MAX_EMBEDDED_DEPTH);
            copied = walk.position();
        }

        byte[] run() {
            edit(root);
            if (!walk.isAtEnd()) {
                throw Problem.invalidRequest("Malformed JSON: it goes on after its value");
            }
            cut(walk.passed(), json.length);
            return out.take();
        }

        private void edit(FieldTree<Edit> place) {
            boolean replaces = place.content.replacement != null;
            if (!replaces && walk.enter('{')) {
                editMembers(place, true);
            } else if (!replaces && walk.enter('[')) {
                editMembers(place, false);
            } else {
                JsonSlice old = walk.value();
                if (replaces || (place.content.sets && old.isNull())) {
                    cut(old.start(), old.end());
                    create(place);
                } else if (place.content.sets) {
                    throw Problem.invalidRequest(describe(place) + " is no object");
                }
            }
        }

        private void editMembers(FieldTree<Edit> place, boolean object) {
            place.children.forEach(child -> child.content.met = false);
            boolean anyKept = false;
            int lastEnd = walk.passed();
            for (int index = 0; object ? walk.hasField() : walk.hasElement(); index++) {
                int start = walk.position();
                FieldTree<Edit> member = object ? walk.nameIn(place) : place.find(Integer.toString(index));
                boolean removed = member != null && member.content.removes;
                if (!removed && !anyKept && index > 0) {
                    cut(lastEnd, start);
                }
                if (member == null || removed) {
                    walk.value();
                } else {
                    member.content.met = true;
                    edit(member);
                }
                if (removed) {
                    cut(lastEnd, walk.passed());
                }
                anyKept |= !removed;
                lastEnd = walk.passed();
            }
            cut(lastEnd, lastEnd);
            addMissing(place, object, anyKept);
        }

        private void addMissing(FieldTree<Edit> place, boolean object, boolean afterOthers) {
            boolean comma = afterOthers;
            for (FieldTree<Edit> child : place.children) {
                if (!child.content.sets || child.content.met) {
                    continue;
                }
                if (!object && !child.name.equals(PAST_THE_END)) {
                    throw Problem.invalidRequest(
                            describe(place) + " is an array without the element " + Problem.quote(child.name));
                }
                if (comma) {
                    out.raw(',');
                }
                if (object) {
                    out.string(child.name).raw(':');
                }
                create(child);
                comma = true;
            }
        }

        private void create(FieldTree<Edit> place) {
            if (place.content.replacement == null) {
                boolean object = place.children.stream().anyMatch(child -> !child.name.equals(PAST_THE_END));
                place.children.forEach(child -> child.content.met = false);
                out.raw(object ? '{' : '[');
                addMissing(place, object, false);
                out.raw(object ? '}' : ']');
            } else if (out.raw(place.content.replacement.get()).size() > maxBytes) {
                throw Problem.invalidRequest("It would have more than " + maxBytes + " bytes");
            }
        }

        /** Copies what comes before a stretch, and leaves that out. */
        private void cut(int from, int to) {
            out.raw(json, copied, from);
            copied = to;
        }
    }

    private static String describe(FieldTree<Edit> place) {
        return place.content.pointer.isEmpty() ? "The value" : Problem.quote(place.content.pointer);
    }
}
