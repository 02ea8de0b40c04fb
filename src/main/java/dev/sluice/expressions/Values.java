package dev.sluice.expressions;

import dev.cel.common.types.CelType;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.sluice.json.Json;
import dev.sluice.json.JsonBuffer;
import dev.sluice.json.JsonSlice;
import dev.sluice.json.JsonWalk;
import dev.sluice.record.Misfit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes between JSON and CEL's values. Both ways throw a {@link Misfit}. */
final class Values {
    /** Each takes about a hundred bytes of heap. */
    private static final int MOST_MEMBERS = 200_000;

    private int members;

    private Values() {}

    static Object of(JsonSlice json) {
        return switch (json.first()) {
            case '"' -> json.text();
            case 't' -> true;
            case 'f' -> false;
            case 'n' -> NullValue.NULL_VALUE;
            case '{', '[' -> new Values().read(new JsonWalk(json));
            default -> Numbers.parse(json.text());
        };
    }

    private Object read(JsonWalk walk) {
        if (++members > MOST_MEMBERS) {
            throw Misfit.ofRecord("it takes a structure of more than " + MOST_MEMBERS + " members whole");
        }
        if (walk.enter('{')) {
            Map<String, Object> map = new LinkedHashMap<>();
            for (String name = walk.field(); name != null; name = walk.field()) {
                map.put(name, read(walk));
            }
            return map;
        }
        if (walk.enter('[')) {
            List<Object> list = new ArrayList<>();
            while (walk.hasElement()) {
                list.add(read(walk));
            }
            return list;
        }
        return of(walk.value());
    }

    static byte[] toJson(Object value) {
        return write(value, new JsonBuffer(32)).take();
    }

    private static JsonBuffer write(Object value, JsonBuffer json) {
        if (value instanceof String text) {
            return json.string(requireText(Json.utf8(text)));
        }
        if (value instanceof Map<?, ?> map) {
            int opened = json.raw('{').size();
            map.forEach((name, member) -> write(
                    member, write(name.toString(), separated(json, opened)).raw(':')));
            return json.raw('}');
        }
        if (value instanceof List<?> list) {
            int opened = json.raw('[').size();
            list.forEach(element -> write(element, separated(json, opened)));
            return json.raw(']');
        }
        if (value instanceof NullValue) {
            return json.raw(JsonBuffer.ascii("null"));
        }
        return value instanceof Number || value instanceof Boolean
                ? json.raw(toText(value))
                : json.string(toText(value));
    }

    private static JsonBuffer separated(JsonBuffer json, int opened) {
        return json.size() > opened ? json.raw(',') : json;
    }

    /** In UTF-8. That of a list or a map is its JSON. */
    static byte[] toText(Object value) {
        if (value instanceof List || value instanceof Map) {
            return toJson(value);
        }
        if (value instanceof CelByteString bytes) {
            return Base64.getEncoder().encode(bytes.toByteArray());
        }
        if (value instanceof CelType) {
            throw Misfit.ofRecord("it gives a type, which cannot be written");
        }
        return requireText(Json.utf8(value instanceof Number number ? Numbers.text(number) : value.toString()));
    }

    static byte[] requireText(byte @Nullable [] utf8) {
        if (utf8 == null) {
            throw Misfit.ofRecord("it gives half of a surrogate pair, which UTF-8 cannot store");
        }
        return utf8;
    }

    /** For sentences. */
    static String kindOf(Object value) {
        return Stream.of(
                        Map.entry(String.class, "text"),
                        Map.entry(Number.class, "a number"),
                        Map.entry(Boolean.class, "a boolean"),
                        Map.entry(List.class, "a list"),
                        Map.entry(Map.class, "an object"),
                        Map.entry(NullValue.class, "null"),
                        Map.entry(Instant.class, "a timestamp"),
                        Map.entry(Duration.class, "a duration"))
                .filter(kind -> kind.getKey().isInstance(value))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("bytes or a type");
    }
}
