package dev.sluice.expressions;

/** Carries a failure out of an evaluation. It is no exception, since CEL's logical operators go on after those. */
final class Abort extends Error {
    private static final long serialVersionUID = 1;

    private final RuntimeException failure;

    Abort(RuntimeException failure) {
        super(null, failure, false, false);
        this.failure = failure;
    }

    RuntimeException failure() {
        return failure;
    }
}
