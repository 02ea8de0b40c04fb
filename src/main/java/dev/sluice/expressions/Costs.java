package dev.sluice.expressions;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.Operator;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.sluice.problem.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the nodes of one expression cost beyond the size of their results, in the steps that a {@link Meter} counts. */
final class Costs {
    private static final int LARGEST_PATTERN = 1_000;

    /** {@code ||} and {@code &&} can go on after an exception, which takes as long as this many steps. */
    private static final int STEPS_OF_A_FAILURE = 200;

    /** For the functions whose work is the product of two lengths: how much of that is one step. */
    private static final Map<String, Integer> PRODUCTS =
            Map.of("contains", 256, "indexOf", 64, "split", 256, "replace", 8, "join", 8, "matches", 16);

    private final @Nullable Surcharge[] surcharges;
    private boolean loopsOrSearches;

    /** Is due when a node has given its result. */
    private interface Surcharge {
        long steps(long[] sizes, Object result);
    }

    /** Throws a problem for a pattern that cannot be bounded. */
    Costs(CelAbstractSyntaxTree tree) {
        CelNavigableExpr root = CelNavigableAst.fromAst(tree).getRoot();
        surcharges = new Surcharge[Math.toIntExact(root.maxId() + 1)];
        root.allNodes().map(CelNavigableExpr::expr).forEach(node -> {
            if (node.getKind() == Kind.CALL) {
                addFor(node);
            }
            loopsOrSearches |= node.getKind() == Kind.COMPREHENSION;
        });
    }

    private void addFor(CelExpr node) {
        String function = node.call().function();
        List<CelExpr> arguments = Stream.concat(node.call().target().stream(), node.call().args().stream())
                .toList();
        Integer perStep = PRODUCTS.get(function);
        if (perStep != null && arguments.size() > 1) {
            loopsOrSearches = true;
            int text = idOf(arguments.get(0));
            if (function.equals("matches")) {
                int program = programSizeOf(arguments.get(1));
                add(text, (sizes, result) -> sizes[text] * program / perStep);
            } else {
                // Due before the call runs.
                arguments.stream()
                        .skip(1)
                        .map(Costs::idOf)
                        .forEach(other -> add(other, (sizes, result) -> sizes[text] * sizes[other] / perStep));
            }
        } else if (function.equals(Operator.LOGICAL_AND.getFunction())
                || function.equals(Operator.LOGICAL_OR.getFunction())) {
            int first = idOf(arguments.get(0));
            int second = idOf(arguments.get(1));
            add(idOf(node), (sizes, result) -> {
                boolean failed = sizes[first] == 0 || (sizes[second] == 0 && !(result instanceof Boolean));
                sizes[first] = 0;
                sizes[second] = 0;
                return failed ? STEPS_OF_A_FAILURE : 0;
            });
        }
    }

    private void add(int id, Surcharge more) {
        Surcharge earlier = surcharges[id];
        surcharges[id] =
                earlier == null ? more : (sizes, result) -> earlier.steps(sizes, result) + more.steps(sizes, result);
    }

    private static int programSizeOf(CelExpr pattern) {
        if (pattern.getKind() != Kind.CONSTANT) {
            throw Problem.invalidRequest("the pattern of matches() must be written out");
        }
        return Regexes.compile(pattern.constant().stringValue(), LARGEST_PATTERN)
                .orElseThrow(() -> Problem.invalidRequest("its pattern is too long or repeats too much"))
                .programSize();
    }

    static int idOf(CelExpr node) {
        return (int) node.id();
    }

    /** One more than the highest id. */
    int nodes() {
        return surcharges.length;
    }

    /** The sizes are those of the nodes' latest results, by id, and zero where there is none. */
    long surcharge(int id, long[] sizes, Object result) {
        Surcharge surcharge = surcharges[id];
        return surcharge == null ? 0 : surcharge.steps(sizes, result);
    }

    boolean loopsOrSearches() {
        return loopsOrSearches;
    }
}
