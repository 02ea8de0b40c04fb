package dev.sluice.expressions;

import com.google.common.base.Preconditions;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelMutableAst;
import dev.cel.common.Operator;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableComprehension;
import dev.cel.common.ast.CelMutableExpr.CelMutableIdent;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.sluice.problem.Problem;
import dev.sluice.record.Side;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns an expression as it was written into the one that CEL runs. Whatever comes from the record becomes an
 * {@link Operand}, so only the fields that are named need be decoded.
 */
final class Rewriter {
    /** Of the variable that takes an operand's place. No user can write it. */
    static final String PREFIX = "@";

    static final Map<String, CelType> PROPERTIES = Map.of(
            "headers", MapType.create(SimpleType.STRING, SimpleType.DYN),
            "topic", SimpleType.STRING,
            "partition", SimpleType.INT,
            "offset", SimpleType.INT,
            "timestamp", SimpleType.INT);

    private static final Map<String, Side> SIDES = Map.of("key", Side.KEY, "value", Side.VALUE);
    private static final Pattern DECIMAL = Pattern.compile("\\d*\\.?\\d+([eE][+-]?\\d+)?");

    private final String text;
    private final CelAbstractSyntaxTree parsed;
    private final CelMutableAst tree;
    private final IdentityHashMap<CelMutableExpr, Operand> replaced = new IdentityHashMap<>();
    private final List<Operand> operands = new ArrayList<>();

    /** Those of the enclosing loops, which hide the record's. */
    private final Deque<String> loopVariables = new ArrayDeque<>();

    private long lastId;

    Rewriter(String text, CelAbstractSyntaxTree parsed) {
        this.text = text;
        this.parsed = parsed;
        tree = CelMutableAst.fromCelAst(parsed);
        lastId = CelNavigableAst.fromAst(parsed).getRoot().maxId();
        rewrite(tree.expr(), Absence.NULL_KEPT);
    }

    /** Each is the variable with the prefix and its index. */
    List<Operand> operands() {
        return operands;
    }

    /** For the type checker, which knows the properties, and the prefix as a variable of any type. */
    CelAbstractSyntaxTree toCheck() {
        return named(operand -> operand instanceof Operand.Property property ? property.name() : PREFIX);
    }

    /** It stays unchecked, or CEL would choose its overloads by types that the numbers do not keep to. */
    CelAbstractSyntaxTree toRun() {
        return named(operand -> PREFIX + operands.indexOf(operand));
    }

    private CelAbstractSyntaxTree named(Function<Operand, String> names) {
        replaced.forEach((node, operand) -> node.setIdent(CelMutableIdent.create(names.apply(operand))));
        return CelAbstractSyntaxTree.newParsedAst(tree.toParsedAst().getExpr(), parsed.getSource());
    }

    private void rewrite(CelMutableExpr node, Absence absence) {
        Operand operand = operandAt(node, absence);
        if (operand != null) {
            replaced.put(node, operand);
            if (!operands.contains(operand)) {
                operands.add(operand);
            }
            return;
        }
        switch (node.getKind()) {
            case SELECT -> rewriteSelect(node, absence);
            case CALL -> rewriteCall(node.call(), absence);
            case LIST -> node.list().elements().forEach(element -> rewrite(element, Absence.NULL_KEPT));
            case MAP ->
                node.map().entries().forEach(entry -> {
                    rewrite(entry.key(), Absence.UNKNOWN);
                    rewrite(entry.value(), Absence.NULL_KEPT);
                });
            case COMPREHENSION -> rewriteLoop(node.comprehension());
            case STRUCT -> throw Problem.invalidRequest("it may not build a message");
            default -> {}
        }
    }

    private @Nullable Operand operandAt(CelMutableExpr node, Absence absence) {
        if (isConstant(node, CelConstant.Kind.DOUBLE_VALUE)) {
            return new Operand.Decimal(decimalAt(node));
        }
        Deque<String> names = new ArrayDeque<>();
        CelMutableExpr root = node;
        while (true) {
            if (root.getKind() == Kind.SELECT && !root.select().testOnly()) {
                names.push(root.select().field());
                root = root.select().operand();
            } else if (isIndexByName(root)) {
                names.push(root.call().args().get(1).constant().stringValue());
                root = root.call().args().get(0);
            } else {
                break;
            }
        }
        if (root.getKind() != Kind.IDENT || loopVariables.contains(root.ident().name())) {
            return null;
        }
        String variable = root.ident().name();
        Side side = SIDES.get(variable);
        if (side != null) {
            return new Operand.Field(side, List.copyOf(names), absence);
        }
        return names.isEmpty() && PROPERTIES.containsKey(variable) ? new Operand.Property(variable) : null;
    }

    private static boolean isIndexByName(CelMutableExpr node) {
        return node.getKind() == Kind.CALL
                && is(node.call(), Operator.INDEX)
                && isConstant(node.call().args().get(1), CelConstant.Kind.STRING_VALUE);
    }

    private Number decimalAt(CelMutableExpr node) {
        int position = parsed.getSource().getPositionsMap().getOrDefault(node.id(), 0);
        Matcher digits = DECIMAL.matcher(text);
        Preconditions.checkState(digits.find(text.offsetByCodePoints(0, position)));
        return Numbers.parse((node.constant().doubleValue() < 0 ? "-" : "") + digits.group());
    }

    /** {@code has(a.b)} is {@code a.b != null}. */
    private void rewriteSelect(CelMutableExpr node, Absence absence) {
        CelMutableExpr field = CelMutableExpr.ofConstant(
                ++lastId, CelConstant.ofValue(node.select().field()));
        CelMutableCall call = CelMutableCall.create(
                Operator.INDEX.getFunction(), node.select().operand(), field);
        if (node.select().testOnly()) {
            call = CelMutableCall.create(
                    Operator.NOT_EQUALS.getFunction(),
                    CelMutableExpr.ofCall(++lastId, call),
                    CelMutableExpr.ofConstant(++lastId, CelConstant.ofValue(NullValue.NULL_VALUE)));
        }
        node.setCall(call);
        rewriteCall(call, absence);
    }

    private void rewriteCall(CelMutableCall call, Absence absence) {
        List<CelMutableExpr> arguments = call.args();
        call.target().ifPresent(target -> rewrite(target, Absence.UNKNOWN));
        if (is(call, Operator.INDEX)) {
            call.setFunction(absence.lookup());
            rewrite(arguments.get(0), absence == Absence.NULL_TEST ? Absence.NULL : absence);
            rewrite(arguments.get(1), Absence.UNKNOWN);
        } else if (is(call, Operator.CONDITIONAL)) {
            rewrite(arguments.get(0), Absence.UNKNOWN);
            arguments.subList(1, 3).forEach(branch -> rewrite(branch, absence));
        } else {
            boolean testsNull = (is(call, Operator.EQUALS) || is(call, Operator.NOT_EQUALS))
                    && arguments.stream().anyMatch(argument -> isConstant(argument, CelConstant.Kind.NULL_VALUE));
            arguments.forEach(argument -> rewrite(argument, testsNull ? Absence.NULL_TEST : Absence.UNKNOWN));
        }
        if (call.function().equals("double") && arguments.size() == 1) {
            call.setFunction(Operators.DECIMAL);
        } else if (call.function().equals("type") && arguments.size() == 1) {
            call.setArg(0, CelMutableExpr.ofCall(++lastId, CelMutableCall.create(Operators.SAMPLE, arguments.get(0))));
        }
    }

    private void rewriteLoop(CelMutableComprehension loop) {
        rewrite(loop.iterRange(), Absence.UNKNOWN);
        loopVariables.push(loop.iterVar());
        rewrite(loop.loopStep(), Absence.UNKNOWN);
        loopVariables.pop();
    }

    private static boolean is(CelMutableCall call, Operator operator) {
        return call.function().equals(operator.getFunction());
    }

    private static boolean isConstant(CelMutableExpr node, CelConstant.Kind kind) {
        return node.getKind() == Kind.CONSTANT && node.constant().getKind() == kind;
    }
}
