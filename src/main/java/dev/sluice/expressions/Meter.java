package dev.sluice.expressions;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;

/**
 * Charges the work of an evaluation to its scope. CEL's own limit counts iterations alone, though each
 * may copy or search megabytes. It is no clock, so a record fares the same on any machine.
 */
final class Meter implements CelEvaluationListener {
    private static final int CHARACTERS_READ_A_STEP = 64;
    private static final int CHARACTERS_MADE_A_STEP = 8;

    /** The size of a member of a list or map, beside that of its value. */
    private static final int MEMBER = 16;

    private final Costs costs;
    private final long[] sizes;
    private final Scope scope;

    Meter(Costs costs, Scope scope) {
        this.scope = scope;
        this.costs = costs;
        sizes = new long[costs.nodes()];
    }

    @Override
    public void callback(CelExpr node, Object result) {
        int id = Costs.idOf(node);
        long size = sizeOf(result);
        sizes[id] = size;
        long steps = 1 + costs.surcharge(id, sizes, result);
        if (size >= CHARACTERS_MADE_A_STEP) {
            boolean read = node.getKind() != Kind.CALL && (result instanceof String || result instanceof CelByteString);
            steps += size / (read ? CHARACTERS_READ_A_STEP : CHARACTERS_MADE_A_STEP);
        }
        scope.spend(steps);
    }

    /** At least one. */
    private static long sizeOf(Object value) {
        if (value instanceof String text) {
            return 1L + text.length();
        }
        if (value instanceof Boolean || value instanceof Number) {
            return 1;
        }
        long size = 1;
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> member : map.entrySet()) {
                size += MEMBER + sizeOf(member.getKey()) + sizeOf(member.getValue());
            }
        } else if (value instanceof List<?> list && value instanceof RandomAccess) {
            // The only other kind is what a loop has gathered so far, and its elements were counted as they came.
            for (Object element : list) {
                size += MEMBER + sizeOf(element);
            }
        }
        return value instanceof CelByteString bytes ? 1L + bytes.size() : size;
    }
}
