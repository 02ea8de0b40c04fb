package dev.sluice.groups.fetch;

import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Memory that is in use, entered in the budget that its size calls for. Thread-safe. */
public final class Charge implements AutoCloseable {
    private final MemoryAccount account;
    private final Budget.Share usual;
    private final Budget.Share large;
    private final AtomicBoolean closed = new AtomicBoolean();

    Charge(MemoryAccount account, String accountName) {
        this.account = account;
        this.usual = account.budget(Use.GROUPS).share(accountName);
        this.large = account.budget(Use.LARGE_RECORDS).share(accountName);
    }

    /** Whether or not it fits: fetches then wait until it is given back. */
    public void set(long bytes) {
        if (bytes > 0) {
            shareFor(bytes).overdrawTo(bytes);
        }
        keepOnly(bytes);
    }

    /** Only if it fits. */
    public boolean trySet(long bytes) {
        boolean fits = shareFor(bytes).growTo(bytes, Duration.ZERO).join();
        if (fits) {
            keepOnly(bytes);
        }
        return fits;
    }

    /** Whether it keeps the large records of other features waiting. */
    public boolean isLarge() {
        return large.size() > 0;
    }

    /** Final: a later {@link #set} takes nothing. */
    @Override
    public void close() {
        closed.set(true);
        keepOnly(0);
    }

    private void keepOnly(long bytes) {
        long kept = closed.get() ? 0 : bytes;
        usual.shrinkTo(isLarge(kept) ? 0 : kept);
        large.shrinkTo(isLarge(kept) ? kept : 0);
    }

    private Budget.Share shareFor(long bytes) {
        return isLarge(bytes) ? large : usual;
    }

    private boolean isLarge(long bytes) {
        return !account.budgetFor(Use.GROUPS, bytes).equals(account.budget(Use.GROUPS));
    }
}
