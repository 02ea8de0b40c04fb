package dev.sluice.pipelines.definition;

import com.fasterxml.jackson.core.JsonPointer;
import dev.sluice.expressions.Expression;
import dev.sluice.json.JsonEditor;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a pipe changes in each record.
 *
 * @param key null keeps the record's
 * @param set in the order in which new members are added
 */
public record Reshaping(@Nullable Expression key, Map<JsonPointer, Expression> set, List<JsonPointer> remove) {

    public boolean changesValue() {
        return !set.isEmpty() || !remove.isEmpty();
    }

    /** Throws a problem if two pointers overlap. */
    public JsonEditor newEditor(Function<Expression, Supplier<byte[]>> evaluation) {
        JsonEditor editor = new JsonEditor();
        set.forEach((pointer, expression) -> editor.set(pointer, evaluation.apply(expression)));
        remove.forEach(editor::remove);
        return editor;
    }
}
