package dev.sluice.listener;

/** A target will never take one of these records. The reason is stored with the dead letter, and is not logged. */
public final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Rejection(String reason) {
        super(reason, null, false, false);
    }

    static String reasonOf(Throwable failure) {
        return failure instanceof Rejection ? String.valueOf(failure.getMessage()) : failure.toString();
    }
}
