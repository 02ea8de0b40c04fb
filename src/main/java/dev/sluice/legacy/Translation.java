package dev.sluice.legacy;

import java.util.List;
import java.util.Map;

/** Properties for today's client, and a note on each one that changed, was left out or was added. */
public record Translation(Map<String, String> properties, List<Note> notes) {
    public record Note(String key, String message) {}
}
