package dev.sluice.pipelines.store;

/** The windows that start at {@code from} or later and before {@code to}, in epoch milliseconds. */
public record WindowRange(long from, long to) {}
