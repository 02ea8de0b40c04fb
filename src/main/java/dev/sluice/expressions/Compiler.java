package dev.sluice.expressions;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Suppliers;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.sluice.problem.Problem;
import dev.sluice.record.Misfit;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles CEL as Sluice reads it. Setting CEL up takes a while, so that waits for the first expression. */
final class Compiler {
    private static final int LONGEST = 4_096;
    private static final int DEEPEST = 64;

    private static final Supplier<Cel> CEL = Suppliers.memoize(Compiler::setUp);

    /** Each page of a search brings its expression again. */
    private static final Supplier<LoadingCache<String, Compiled>> COMPILED = Suppliers.memoize(
            () -> Caffeine.newBuilder().maximumSize(64).executor(Runnable::run).build(Compiler::compileAnew));

    private Compiler() {}

    /** An expression that is ready to run, on any thread. */
    record Compiled(
            CelRuntime.Program program,
            List<Operand> operands,
            @Nullable Shortcut shortcut,
            Costs costs,
            CelKind result) {}

    /** Throws a problem whose detail completes a sentence about the expression. */
    static Compiled compile(String text) {
        if (text.length() > LONGEST) {
            throw Problem.invalidRequest("it has more than " + LONGEST + " characters");
        }
        return COMPILED.get().get(text);
    }

    private static Cel setUp() {
        CelBuilder cel = CelFactory.plannerCelBuilder()
                .setOptions(CelOptions.current()
                        .maxParseRecursionDepth(DEEPEST)
                        .enableHeterogeneousNumericComparisons(true)
                        // The other parser keeps a cache that grows with each new shape of expression.
                        .enablePrattParser(true)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addVar(Rewriter.PREFIX, SimpleType.DYN);
        Rewriter.PROPERTIES.forEach(cel::addVar);
        CelStringExtensions strings = CelExtensions.strings(
                CelStringExtensions.Function.LOWER_ASCII,
                CelStringExtensions.Function.UPPER_ASCII,
                CelStringExtensions.Function.TRIM,
                CelStringExtensions.Function.SUBSTRING,
                CelStringExtensions.Function.CHAR_AT,
                CelStringExtensions.Function.INDEX_OF,
                CelStringExtensions.Function.SPLIT,
                CelStringExtensions.Function.JOIN,
                CelStringExtensions.Function.REPLACE);
        return Operators.addTo(cel)
                .addCompilerLibraries(strings)
                .addRuntimeLibraries(strings)
                .build();
    }

    private static Compiled compileAnew(String text) {
        Cel cel = CEL.get();
        try {
            Rewriter rewriter = new Rewriter(text, cel.parse(text).getAst());
            CelKind result =
                    cel.check(rewriter.toCheck()).getAst().getResultType().kind();
            CelAbstractSyntaxTree tree = rewriter.toRun();
            Costs costs = new Costs(tree);
            List<Operand> operands = List.copyOf(rewriter.operands());
            return new Compiled(
                    cel.createProgram(tree), operands, Shortcut.of(tree.getExpr(), operands), costs, result);
        } catch (CelValidationException wrong) {
            throw problemOf(wrong.getErrors().get(0));
        } catch (CelEvaluationException | Misfit wrong) {
            throw Problem.invalidRequest(String.valueOf(wrong.getMessage()));
        }
    }

    private static String adviceOn(String cause) {
        if (cause.startsWith("undeclared reference")) {
            return ", which is no known function or variable. The variables are key, value, headers, topic, partition,"
                    + " offset and timestamp";
        }
        return cause.startsWith("Syntax error")
                ? ". An expression is CEL, such as value.status == 'paid' && value['unit-price'] > 1"
                : "";
    }

    private static Problem problemOf(CelIssue issue) {
        int line = Math.max(1, issue.getSourceLocation().getLine());
        int column = Math.max(0, issue.getSourceLocation().getColumn()) + 1;
        String cause = issue.getMessage().replace(" (in container '')", "");
        return Problem.invalidRequest("at line " + line + ", column " + column + ", " + cause + adviceOn(cause))
                .with("line", line)
                .with("column", column);
    }
}
