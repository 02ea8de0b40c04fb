package dev.sluice.access;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The topic globs that a caller holds for each permission, and the globs of the groups that it may use. */
record Grants(List<Glob> read, List<Glob> write, List<Glob> admin, List<Glob> groups) {
    static final Grants ALL = new Grants(List.of(Glob.ANY), List.of(Glob.ANY), List.of(Glob.ANY), List.of(Glob.ANY));

    /** Everything that any of the given keys or roles grants. */
    static Grants of(List<? extends AccessConfig.Globs> sources) {
        return new Grants(
                union(sources, AccessConfig.Globs::read),
                union(sources, AccessConfig.Globs::write),
                union(sources, AccessConfig.Globs::admin),
                union(sources, AccessConfig.Globs::groups).stream()
                        .map(String::strip)
                        .map(Glob::new)
                        .toList());
    }

    private static <T> List<T> union(
            List<? extends AccessConfig.Globs> sources, Function<AccessConfig.Globs, Optional<List<T>>> kind) {
        return sources.stream()
                .flatMap(source -> kind.apply(source).orElse(List.of()).stream())
                .distinct()
                .toList();
    }

    List<Glob> globs(Permission permission) {
        return switch (permission) {
            case READ -> read;
            case WRITE -> write;
            case ADMIN -> admin;
        };
    }
}
