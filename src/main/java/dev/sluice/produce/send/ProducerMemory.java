package dev.sluice.produce.send;

import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import jakarta.inject.Singleton;

/** The producers' parts of the budget for writes. They are set aside for good, since a producer keeps freed batches. */
@Singleton
final class ProducerMemory {
    static final int SMALLEST_BATCH = 4_096;

    private final long channel;
    private final long overflow;
    private final long transactions;

    ProducerMemory(MemoryAccount account) {
        Budget budget = account.budget(Use.WRITES);
        channel = budget.capacity() / 6;
        overflow = budget.capacity() / 16;
        transactions = budget.capacity() / 8;
        budget.setAside(channel + overflow + transactions);
    }

    long channel() {
        return channel;
    }

    long overflow() {
        return overflow;
    }

    /** For all transactional producers together. */
    long transactions() {
        return transactions;
    }
}
