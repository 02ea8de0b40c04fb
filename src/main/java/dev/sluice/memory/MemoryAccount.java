package dev.sluice.memory;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.runtime.configuration.MemorySize;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Divides the heap among the features. A feature charges its budget with all that it holds for records: fetches, copies,
 * and direct buffers too. The JVM allows as much direct memory as heap, so neither can run out.
 */
@Startup
@Singleton
public class MemoryAccount {
    /** Fixed budgets may squeeze the others down to this part of their usual size. */
    private static final double LEAST_SCALE = 0.25;

    private static final int HEAP_BYTES_PER_STORE_BYTE = 4;

    private final Map<Use, Budget> budgets = new EnumMap<>(Use.class);
    private final long storeBytes;

    MemoryAccount(MemoryConfig config, MeterRegistry meters) {
        long heap = Runtime.getRuntime().maxMemory();
        Map<Use, Long> fixed = new EnumMap<>(Use.class);
        for (Use use : Use.values()) {
            config.of(use).ifPresent(size -> fixed.put(use, size.asLongValue()));
        }
        divide(heap, fixed).forEach((use, bytes) -> {
            Budget budget = new Budget(bytes);
            budgets.put(use, budget);
            Tags name = Tags.of("use", Parameters.spelling(use));
            meters.gauge("sluice.memory.used.bytes", name, budget, Budget::used);
            meters.gauge("sluice.memory.budget.bytes", name, budget, Budget::capacity);
        });
        storeBytes = config.stores().map(MemorySize::asLongValue).orElse(heap / HEAP_BYTES_PER_STORE_BYTE);
    }

    /** The budgets that are not fixed shrink as far as they must for the sum to stay what it is by default. */
    static Map<Use, Long> divide(long heap, Map<Use, Long> fixed) {
        long all =
                Arrays.stream(Use.values()).mapToLong(use -> usual(use, heap)).sum();
        long wanted =
                all - fixed.keySet().stream().mapToLong(use -> usual(use, heap)).sum();
        long left = all - fixed.values().stream().mapToLong(Long::longValue).sum();
        if (left < wanted * LEAST_SCALE) {
            throw new ConfigurationException("The budgets "
                    + fixed.keySet().stream().map(Use::setting).toList() + " leave too little of a heap of "
                    + (heap >> 20) + " MB. Remove or lower them, or raise -Xmx");
        }
        double scale = Math.min(1, (double) left / Math.max(1, wanted));
        return Maps.toMap(List.of(Use.values()), use -> fixed.getOrDefault(use, (long) (usual(use, heap) * scale)));
    }

    private static long usual(Use use, long heap) {
        return heap / 100 * use.percentOfHeap();
    }

    public Budget budget(Use use) {
        return requireNonNull(budgets.get(use));
    }

    /**
     * Where something of this size is charged. What would crowd out the rest of its feature takes turns with the large
     * records of all features, so that several of those never meet on a small heap.
     */
    public Budget budgetFor(Use use, long bytes) {
        return budget(bytes > budget(use).capacity() / 2 ? Use.LARGE_RECORDS : use);
    }

    /** The memory outside the heap that all RocksDB stores share. */
    public long storeBytes() {
        return storeBytes;
    }

    /** The 429 for a call that has waited in vain. The holders are a plural, such as "Unsent pages". */
    public Problem exhausted(Use use, String holders) {
        return new Problem(
                ErrorCode.OVERLOADED,
                holders + " fill this topic's share of " + budget(use).capacity() + " bytes (" + use.setting() + ")");
    }
}
