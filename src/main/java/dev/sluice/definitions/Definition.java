package dev.sluice.definitions;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * One revision of something that is made at run time. Its content belongs to the feature of that kind, and is never
 * changed in place.
 *
 * @param revision counts from 1, and goes on after a delete
 * @param version of the envelope that it came in
 */
public record Definition(String kind, String name, long revision, int version, boolean deleted, ObjectNode content) {
    /** What a change wants stored. A deleted definition keeps its content, for whoever takes the name next. */
    public record Draft(boolean deleted, ObjectNode content) {}

    public Draft asDraft() {
        return new Draft(deleted, content);
    }

    /** Whether a later release wrote it, so that its content may mean something else. */
    public boolean isFromLaterRelease() {
        return version > Envelope.VERSION;
    }
}
