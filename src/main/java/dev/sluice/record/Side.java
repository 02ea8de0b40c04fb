package dev.sluice.record;

/** The two parts of a record that have a format. */
public enum Side {
    KEY,
    VALUE;

    @Override
    public String toString() {
        return this == KEY ? "key" : "value";
    }
}
