package dev.sluice.expressions;

import dev.cel.common.Operator;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the two commonest shapes without CEL, whose interpreter takes as long as reading the record: a lone operand, and
 * an operand that is compared with a text or a number.
 */
@FunctionalInterface
interface Shortcut {
    Shortcut OPERAND = operand -> operand;

    /** Takes the value of the first operand. Null leaves it to CEL. */
    @Nullable
    Object apply(Object operand);

    static @Nullable Shortcut of(CelExpr root, List<Operand> operands) {
        if (isOperand(root)) {
            return OPERAND;
        }
        if (root.getKind() != Kind.CALL
                || root.call().args().size() != 2
                || !isOperand(root.call().args().get(0))) {
            return null;
        }
        Operator operator = Operator.findReverse(root.call().function()).orElse(null);
        Object literal = literalOf(root.call().args().get(1), operands);
        if (operator == null || literal == null) {
            return null;
        }
        if (operator == Operator.EQUALS || operator == Operator.NOT_EQUALS) {
            return operand -> (operand instanceof String || operand instanceof Number)
                    ? Operators.areEqual(operand, literal) == (operator == Operator.EQUALS)
                    : null;
        }
        IntPredicate order = Operators.ORDERS.get(operator);
        return order != null && literal instanceof Number bound
                ? operand -> operand instanceof Number number ? order.test(Numbers.compare(number, bound)) : null
                : null;
    }

    private static boolean isOperand(CelExpr node) {
        return node.getKind() == Kind.IDENT && node.ident().name().startsWith(Rewriter.PREFIX);
    }

    private static @Nullable Object literalOf(CelExpr node, List<Operand> operands) {
        if (isOperand(node)) {
            return operands.get(operands.size() - 1) instanceof Operand.Decimal decimal ? decimal.value() : null;
        }
        if (node.getKind() != Kind.CONSTANT) {
            return null;
        }
        return switch (node.constant().getKind()) {
            case STRING_VALUE -> node.constant().stringValue();
            case INT64_VALUE -> node.constant().int64Value();
            default -> null;
        };
    }
}
