package dev.sluice.record;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.google.common.primitives.Primitives;
import java.io.ObjectInputFilter;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that a serialized object of one type may hold: itself, and what its fields declare. */
final class AllowedClasses {
    private static final int MAX_DEPTH = 20;
    private static final int MAX_REFERENCES = 100_000;
    /** Hash tables announce a capacity above their size. */
    private static final int ARRAY_SLOTS_PER_BYTE = 4;

    /** What the JDK writes in place of, or behind, a declared type. */
    private static final Map<Class<?>, List<String>> STAND_INS = Map.of(
            List.class, List.of("java.util.ArrayList", "java.util.LinkedList", "java.util.Arrays$ArrayList"),
            Set.class, List.of("java.util.HashSet", "java.util.LinkedHashSet", "java.util.TreeSet"),
            Map.class, List.of("java.util.HashMap", "java.util.LinkedHashMap", "java.util.TreeMap"),
            BigDecimal.class, List.of("java.math.BigInteger"));

    private final Set<String> names = new HashSet<>();
    private final Set<JavaType> visited = new HashSet<>();

    AllowedClasses(JavaType root) {
        allow(root);
    }

    /** The size of the serialized bytes bounds the arrays that they can honestly announce. */
    ObjectInputFilter filterFor(int size) {
        return seen -> {
            boolean small = seen.depth() <= MAX_DEPTH
                    && seen.references() <= MAX_REFERENCES
                    && seen.arrayLength() <= (long) size * ARRAY_SLOTS_PER_BYTE;
            return small && isAllowed(seen.serialClass())
                    ? ObjectInputFilter.Status.ALLOWED
                    : ObjectInputFilter.Status.REJECTED;
        };
    }

    /** An array is harmless by itself: each of its elements is checked. */
    private boolean isAllowed(@Nullable Class<?> type) {
        return type == null || type.isArray() || names.contains(type.getName());
    }

    private void allow(JavaType type) {
        if (!visited.add(type)) {
            return;
        }
        Class<?> raw = Primitives.wrap(type.getRawClass());
        for (Class<?> level = raw; level != null && level != Object.class; level = level.getSuperclass()) {
            names.add(level.getName());
            if (level.getClassLoader() != null && !level.isEnum()) {
                allowFields(level, requireNonNull(type.findSuperType(level)));
            }
        }
        allowStandIns(raw);
        type.getBindings().getTypeParameters().forEach(this::allow);
        if (type.isArrayType()) {
            allow(type.getContentType());
        }
    }

    private void allowFields(Class<?> level, JavaType resolved) {
        for (Field field : level.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !Modifier.isTransient(field.getModifiers())) {
                allow(TypeFactory.defaultInstance().resolveMemberType(field.getGenericType(), resolved.getBindings()));
            }
        }
    }

    private void allowStandIns(Class<?> raw) {
        STAND_INS.forEach((declared, standIns) -> {
            if (declared.isAssignableFrom(raw) || (raw == Collection.class && raw.isAssignableFrom(declared))) {
                names.addAll(standIns);
            }
        });
        if (raw.getPackageName().equals("java.time")) {
            names.add("java.time.Ser");
            names.addAll(List.of("java.time.ZoneOffset", "java.time.ZoneRegion"));
        }
        if (Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw)) {
            // What List.of, Set.of and Map.of serialize as, and are resolved to.
            names.add("java.util.CollSer");
            Stream.of("List12", "ListN", "Set12", "SetN", "Map1", "MapN")
                    .forEach(name -> names.add("java.util.ImmutableCollections$" + name));
        }
    }
}
