package dev.sluice.problem;

/** Tells Sluice's resources, which have strict JSON and problem details, from a developer's, which keep Quarkus's ways. */
final class OwnResources {
    private OwnResources() {}

    /** For a resource's class, or that of its request body. */
    static boolean contains(Class<?> type) {
        return type.getName().startsWith("dev.sluice.") && !type.getName().startsWith("dev.sluice.example.");
    }
}
