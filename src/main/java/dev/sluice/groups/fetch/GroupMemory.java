package dev.sluice.groups.fetch;

import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.time.Duration;

/** The groups' part of the memory account. An account name stands for a subscription, and none gets more than half. */
@Singleton
public class GroupMemory {
    private static final Duration SHORTAGE_LASTS = Duration.ofMillis(300);

    private final MemoryAccount account;
    private volatile long shortUntil = System.nanoTime();

    GroupMemory(MemoryAccount account) {
        this.account = account;
    }

    public long capacity() {
        return account.budget(Use.GROUPS).capacity();
    }

    public Charge charge(String accountName) {
        return new Charge(account, accountName);
    }

    /** To be called again and again while a poll waits for memory. */
    public void noteShortage() {
        shortUntil = System.nanoTime() + SHORTAGE_LASTS.toNanos();
    }

    /** While it is, whatever can be fetched again is given up. */
    public boolean isShort() {
        return shortUntil - System.nanoTime() > 0;
    }

    public Problem exhausted() {
        return account.exhausted(Use.GROUPS, "Other members' fetches and pages");
    }
}
