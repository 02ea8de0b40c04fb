package dev.sluice.access;

/** What a caller may do with a topic. None implies another. */
public enum Permission {
    READ,
    WRITE,
    ADMIN
}
