package dev.sluice.expressions;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.cel.bundle.CelBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.Operator;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelStandardFunctions;
import dev.cel.runtime.CelStandardFunctions.StandardFunction;
import dev.cel.runtime.CelUnknownSet;
import dev.sluice.problem.Problem;
import dev.sluice.record.Misfit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The operators that differ from CEL's own: they mix whole and decimal numbers, exactly, and know of missing fields. */
@SuppressWarnings("Immutable") // CEL wants its functions marked so, and the JDK's interfaces are not.
final class Operators {
    /** Stands for {@code double}. */
    static final String DECIMAL = "@decimal";

    /** Gives {@code type} a value that it knows. */
    static final String SAMPLE = "@sample";

    /** For a field that is not an {@link Operand}. */
    private static final CelUnknownSet UNKNOWN = CelUnknownSet.create(-1L);

    private static final Set<StandardFunction> REPLACED = Set.of(
            StandardFunction.EQUALS,
            StandardFunction.NOT_EQUALS,
            StandardFunction.IN,
            StandardFunction.MULTIPLY,
            StandardFunction.DIVIDE,
            StandardFunction.MODULO,
            StandardFunction.NEGATE);

    private static final Set<StandardFunction> REPLACED_FOR_NUMBERS = Set.of(
            StandardFunction.ADD,
            StandardFunction.SUBTRACT,
            StandardFunction.LESS,
            StandardFunction.LESS_EQUALS,
            StandardFunction.GREATER,
            StandardFunction.GREATER_EQUALS);

    static final Map<Operator, IntPredicate> ORDERS = Map.of(
            Operator.LESS, order -> order < 0,
            Operator.LESS_EQUALS, order -> order <= 0,
            Operator.GREATER, order -> order > 0,
            Operator.GREATER_EQUALS, order -> order >= 0);

    private Operators() {}

    static CelBuilder addTo(CelBuilder cel) {
        cel.setStandardFunctions(CelStandardFunctions.newBuilder()
                .filterFunctions((function, overload) -> !REPLACED.contains(function)
                        && !(REPLACED_FOR_NUMBERS.contains(function)
                                && overload.toString().matches(".*(INT64|DOUBLE).*")))
                .build());
        addArithmetic(cel);
        addComparisons(cel);
        addConversions(cel);
        for (Absence absence : Absence.values()) {
            declare(cel, absence.lookup(), SimpleType.DYN, SimpleType.DYN);
            bind(cel, absence.lookup(), (container, key) -> absence.apply(lookUp(container, key), UNKNOWN));
        }
        return cel;
    }

    private static void addArithmetic(CelBuilder cel) {
        Map.<Operator, BinaryOperator<BigDecimal>>of(
                        Operator.ADD, BigDecimal::add,
                        Operator.SUBTRACT, BigDecimal::subtract,
                        Operator.MULTIPLY, BigDecimal::multiply,
                        Operator.MODULO, BigDecimal::remainder)
                .forEach((operator, exact) ->
                        bindNumbers(cel, operator, (one, other) -> Numbers.apply(exact, one, other)));
        bindNumbers(cel, Operator.DIVIDE, Numbers::divide);
        cel.addFunctionBindings(CelFunctionBinding.from(
                Operator.NEGATE.getFunction(),
                Number.class,
                number -> Numbers.apply(BigDecimal::subtract, 0L, number)));
    }

    private static void addComparisons(CelBuilder cel) {
        ORDERS.forEach(
                (operator, test) -> bindNumbers(cel, operator, (one, other) -> test.test(Numbers.compare(one, other))));
        bind(cel, Operator.EQUALS.getFunction(), Operators::areEqual);
        bind(cel, Operator.NOT_EQUALS.getFunction(), (one, other) -> !areEqual(one, other));
        bind(cel, Operator.IN.getFunction(), Operators::isIn);
    }

    private static void addConversions(CelBuilder cel) {
        bindLarge(cel, "int", number -> Numbers.whole(Numbers.decimal(number)));
        bindLarge(cel, "string", Numbers::text);
        declare(cel, DECIMAL, SimpleType.DYN);
        declare(cel, SAMPLE, SimpleType.DYN);
        cel.addFunctionBindings(
                CelFunctionBinding.from(DECIMAL, Object.class, Operators::toDecimal),
                CelFunctionBinding.from(SAMPLE, Object.class, value -> {
                    if (value instanceof BigInteger) {
                        return 0L;
                    }
                    return value instanceof BigDecimal ? 0.0 : value;
                }));
    }

    private static BigDecimal toDecimal(Object value) {
        if (value instanceof String text) {
            return Numbers.decimal(Numbers.parse(text));
        }
        if (value instanceof Number number) {
            return Numbers.decimal(number);
        }
        throw Misfit.ofRecord("double() cannot take " + Values.kindOf(value));
    }

    static boolean areEqual(Object one, Object other) {
        if (one instanceof String) {
            return one.equals(other);
        }
        if (one instanceof Number first && other instanceof Number second) {
            return Numbers.compare(first, second) == 0;
        }
        if (one instanceof List<?> first && other instanceof List<?> second) {
            return first.size() == second.size()
                    && Streams.zip(first.stream(), second.stream(), Operators::areEqual)
                            .allMatch(equal -> equal);
        }
        if (one instanceof Map<?, ?> first && other instanceof Map<?, ?> second) {
            return first.keySet().equals(second.keySet())
                    && first.entrySet().stream()
                            .allMatch(entry -> areEqual(entry.getValue(), requireNonNull(second.get(entry.getKey()))));
        }
        return one.equals(other);
    }

    private static boolean isIn(Object wanted, Object container) {
        if (container instanceof List<?> list) {
            return Iterables.any(list, element -> areEqual(wanted, element));
        }
        if (container instanceof Map<?, ?> map) {
            return map.containsKey(wanted);
        }
        throw Misfit.ofRecord("in cannot look into " + Values.kindOf(container));
    }

    /** Null if it is missing. */
    private static @Nullable Object lookUp(Object container, Object key) {
        if (container instanceof Map<?, ?> map) {
            return map.get(key);
        }
        if (container instanceof List<?> list && key instanceof Long index) {
            return index >= 0 && index < list.size() ? list.get(index.intValue()) : null;
        }
        if (container instanceof NullValue) {
            return null;
        }
        throw Misfit.ofRecord(Values.kindOf(container) + " has no member " + Problem.quote(key.toString()));
    }

    /** CEL tries its own overloads first, and these in their order. */
    private static void bindNumbers(CelBuilder cel, Operator operator, BiFunction<Number, Number, Object> function) {
        String name = operator.getFunction();
        cel.addFunctionBindings(CelFunctionBinding.fromOverloads(
                name,
                CelFunctionBinding.from(name + "numbers", Number.class, Number.class, function::apply),
                CelFunctionBinding.from(name + "others", Object.class, Object.class, (one, other) -> {
                    throw Misfit.ofRecord(name.replace("_", "") + " cannot take " + Values.kindOf(one) + " and "
                            + Values.kindOf(other));
                })));
    }

    private static void bindLarge(CelBuilder cel, String name, Function<Number, Object> function) {
        cel.addFunctionBindings(CelFunctionBinding.fromOverloads(
                name,
                CelFunctionBinding.from(name + "_decimal", BigDecimal.class, function::apply),
                CelFunctionBinding.from(name + "_large", BigInteger.class, function::apply)));
    }

    private static void bind(CelBuilder cel, String name, BinaryOperator<Object> function) {
        cel.addFunctionBindings(CelFunctionBinding.from(name, Object.class, Object.class, function::apply));
    }

    private static void declare(CelBuilder cel, String name, CelType... parameters) {
        cel.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                name, CelOverloadDecl.newGlobalOverload(name, SimpleType.DYN, parameters)));
    }
}
