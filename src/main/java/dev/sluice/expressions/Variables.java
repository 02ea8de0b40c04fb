package dev.sluice.expressions;

import static java.util.Objects.requireNonNull;

import dev.cel.runtime.CelUnknownSet;
import dev.cel.runtime.CelVariableResolver;
import dev.sluice.json.FieldPicker;
import dev.sluice.json.JsonSlice;
import dev.sluice.problem.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operands of one expression, as CEL asks for them. Each is worked out once for a record, if at all. */
final class Variables implements CelVariableResolver {
    private final Map<String, Variable> byName = new HashMap<>();
    private final List<Variable> all = new ArrayList<>();

    /** An operand in a scope. */
    static final class Variable {
        private final Operand operand;
        private final Scope scope;
        private final CelUnknownSet unknown;
        private final FieldPicker.@Nullable Field field;
        private @Nullable Object value;

        private Variable(Operand operand, Scope scope, long index) {
            this.operand = operand;
            this.scope = scope;
            unknown = CelUnknownSet.create(index);
            field = operand instanceof Operand.Field named
                    ? scope.document(named.side()).want(named.names())
                    : null;
        }

        /** Null unless it is a field that holds JSON. */
        @Nullable
        JsonSlice slice() {
            return operand instanceof Operand.Field named
                    ? scope.document(named.side()).slice(requireNonNull(field))
                    : null;
        }

        Object resolve() {
            if (operand instanceof Operand.Field named) {
                JsonSlice tested = named.absence() == Absence.NULL_TEST ? slice() : null;
                if (tested != null && !tested.isNull()) {
                    return true;
                }
                return named.absence().apply(scope.document(named.side()).value(requireNonNull(field), named), unknown);
            }
            if (operand instanceof Operand.Property property) {
                return Absence.UNKNOWN.apply(scope.property(property.name()), unknown);
            }
            return ((Operand.Decimal) operand).value();
        }
    }

    Variables(List<Operand> operands, Scope scope) {
        for (Operand operand : operands) {
            Variable variable = new Variable(operand, scope, all.size());
            byName.put(Rewriter.PREFIX + all.size(), variable);
            all.add(variable);
        }
    }

    Variable first() {
        return all.get(0);
    }

    @Override
    public Optional<Object> find(String name) {
        Variable variable = byName.get(name);
        if (variable == null) {
            return Optional.empty();
        }
        if (variable.value == null) {
            try {
                variable.value = variable.resolve();
            } catch (Problem outage) {
                throw new Abort(outage);
            }
        }
        return Optional.of(variable.value);
    }

    void forget() {
        for (int index = 0; index < all.size(); index++) {
            all.get(index).value = null;
        }
    }

    /** The name of a field that has made a result unknown. */
    String causeOf(CelUnknownSet unknown) {
        return unknown.unknownExprIds().stream()
                .filter(index -> index >= 0)
                .min(Comparator.naturalOrder())
                .map(index -> all.get(index.intValue()).operand)
                .map(operand -> operand instanceof Operand.Property property ? property.name() : operand.toString())
                .orElse("a field");
    }
}
