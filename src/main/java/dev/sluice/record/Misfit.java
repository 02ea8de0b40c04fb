package dev.sluice.record;

/** A key or value that its format cannot take. The message completes "The value ...", and quotes none of it. */
public final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Misfit(String reason) {
        super(reason, null, false, false);
    }

    public String describe(Side side) {
        return "The " + side + " " + getMessage();
    }
}
