package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.problem.Problem;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The picker and the editor against Jackson's tree, on random documents and on damaged ones. */
class FieldScannersTest {
    private static final List<String> NAMES = List.of("a", "b", "\\u0061", "é", "\\u00e9", "0", "", "a/b");
    private static final List<String> SCALARS = List.of(
            "null", "true", "-0", "1.10", "9007199254740993", "1E+400", "\"\"", "\"}\\\"a\\\":,\"", "\"😀\\n\"");
    private static final String DAMAGE = "{}[],:\"\\ 1a";
    private static final ObjectReader JACKSON =
            Reply.JSON.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final Random random = new Random(14);

    @Test
    void agreeWithJackson() {
        fuzz(30_000);
    }

    @Test
    @Tag("long")
    void agreeWithJacksonOnMillions() {
        fuzz(5_000_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"z":1.10, "card":4, "a":[1E+2, 2]} | /n     | /card | {"z":1.10, "a":[1E+2, 2],"n":9}
            {"a":[0,1,2]}                       | /a/-   | /a/1  | {"a":[0,2,9]}
            {"a":[{"b":0},1]}                   | /a/0/b | /a/7  | {"a":[{"b":9},1]}
            {"a":null}                          | /a/b/- | /c/d  | {"a":{"b":[9]}}
            """)
    void anEditKeepsOrderAndDigits(String json, String set, String remove, String edited) {
        JsonEditor editor = new JsonEditor();
        editor.set(JsonPointer.compile(set), () -> Kafka.bytes("9"));
        editor.remove(JsonPointer.compile(remove));

        assertThat(editor.apply(Kafka.bytes(json), 100)).asString(UTF_8).isEqualTo(edited);
    }

    @Test
    void aNameThatRepeatsCannotMultiplyADocument() {
        byte[] json = Kafka.bytes("{" + "\"a\":1,".repeat(100_000) + "\"a\":1}");
        JsonEditor editor = new JsonEditor();
        editor.set(JsonPointer.compile("/a"), json::clone);

        assertThatThrownBy(() -> editor.apply(json, 1 << 20)).hasMessageContaining("more than 1048576 bytes");
    }

    private void fuzz(int rounds) {
        FieldPicker picker = new FieldPicker();
        Map<String, FieldPicker.Field> fields = Map.of(
                "", picker.root(),
                "/a", picker.root().child("a"),
                "/a/é", picker.root().child("a").child("é"),
                "/a~1b/b/a", picker.root().child("a/b").child("b").child("a"),
                "/", picker.root().child(""));
        JsonEditor editor = new JsonEditor();
        editor.set(JsonPointer.compile("/b/é"), () -> Kafka.bytes("9"));
        editor.remove(JsonPointer.compile("/a"));
        editor.remove(JsonPointer.compile("/é/a"));
        int found = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] json = Kafka.bytes(round % 3 == 0 ? damaged(value(3)) : " " + value(3) + "\n");
            JsonNode tree = parse(json);
            assertThat(picker.read(json)).as(() -> Kafka.text(json)).isEqualTo(tree != null);
            if (tree != null) {
                fields.forEach((pointer, field) -> assertThat(
                                field.value() == null
                                        ? MissingNode.getInstance()
                                        : parse(field.value().bytes()))
                        .as(() -> pointer + " of " + Kafka.text(json))
                        .isEqualTo(tree.at(pointer)));
                found += tree.at("/a/é").isMissingNode() ? 0 : 1;
            }
            checkEdit(editor, json, tree);
        }
        assertThat(found).isGreaterThan(rounds / 100);
    }

    private static void checkEdit(JsonEditor editor, byte[] json, JsonNode tree) {
        String edited;
        try {
            edited = parse(editor.apply(json, Long.MAX_VALUE)).toString();
        } catch (Problem refused) {
            edited = null;
        }
        String expected = tree == null ? null : edit(tree);
        // The editor also refuses a scalar that a later field of the same name hides from Jackson.
        if (edited != null || expected == null || Kafka.text(json).split("\"b\"", -1).length < 3) {
            assertThat(edited).as(() -> Kafka.text(json)).isEqualTo(expected);
        }
    }

    /** Null where there is no place for the new member. */
    private static String edit(JsonNode tree) {
        JsonNode root = tree.isNull() ? Reply.JSON.createObjectNode() : tree;
        if (!(root instanceof ObjectNode object)
                || (root.hasNonNull("b") && !root.get("b").isObject())) {
            return null;
        }
        object.withObjectProperty("b").put("é", 9);
        object.remove("a");
        if (object.get("é") instanceof ObjectNode inner) {
            inner.remove("a");
        }
        return object.toString();
    }

    private static JsonNode parse(byte[] json) {
        try {
            JsonNode tree = JACKSON.readTree(Kafka.text(json));
            return tree.isMissingNode() ? null : tree;
        } catch (IOException malformed) {
            return null;
        }
    }

    private String value(int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(6);
        if (kind == 0) {
            return pick(SCALARS);
        }
        Stream<String> members = Stream.generate(() -> value(depth - 1)).limit(random.nextInt(5));
        return kind == 1
                ? members.collect(Collectors.joining(" ,", "[ ", "]"))
                : members.map(member -> "\"" + pick(NAMES) + pick(List.of("\":", "\" :\t")) + member)
                        .collect(Collectors.joining(pick(List.of(",", " ,\r\n")), "{", pick(List.of("}", " }"))));
    }

    private String damaged(String json) {
        int at = random.nextInt(json.length());
        String replacement = random.nextBoolean() ? "" : String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length())));
        return json.substring(0, at) + replacement + json.substring(at + random.nextInt(2));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
