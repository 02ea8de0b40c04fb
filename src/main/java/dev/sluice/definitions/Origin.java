package dev.sluice.definitions;

/** Where a definition's settings come from. Only those from the API can be changed through it. */
public enum Origin {
    API,
    CONFIGURATION
}
