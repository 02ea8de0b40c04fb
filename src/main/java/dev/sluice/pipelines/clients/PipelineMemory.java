package dev.sluice.pipelines.clients;

import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.pipelines.stateful.SumBudget;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/**
 * Divides the pipelines' budget. A client's buffers are fixed when it is made, so each application reserves its part
 * when it starts, and the partial sums share what is left.
 */
@Singleton
public class PipelineMemory {
    private static final long MOST_A_THREAD = 48 << 20;
    private static final long LEAST_A_THREAD = 512 << 10;

    private final long bytes;
    private final Budget largeRecords;
    private long reserved;

    PipelineMemory(MemoryAccount account) {
        bytes = account.budget(Use.PIPELINES).capacity();
        largeRecords = account.budget(Use.LARGE_RECORDS);
    }

    @Produces
    @Singleton
    SumBudget sums() {
        return new SumBudget(this::leftForSums);
    }

    private synchronized long leftForSums() {
        return Math.max(bytes / 5, bytes - reserved);
    }

    /**
     * Half of the budget is for clients. An application gets its even part of that, but leaves a third of what is free to
     * pipelines that are made later.
     *
     * @param allThreads of all pipelines that are known now
     */
    public synchronized ThreadMemory reserve(int threads, int allThreads) {
        long forClients = bytes / 2;
        long even = forClients * 4 / 5 / Math.max(threads, allThreads);
        long free = (forClients - reserved) * 2 / 3 / threads;
        long each = Math.max(LEAST_A_THREAD, Math.min(MOST_A_THREAD, Math.min(even, free)));
        reserved += each * threads;
        return new ThreadMemory(threads, each, largeRecords);
    }

    public synchronized void release(ThreadMemory memory) {
        reserved -= memory.bytes() * memory.threads();
    }
}
