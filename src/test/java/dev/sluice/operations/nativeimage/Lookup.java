package dev.sluice.operations.nativeimage;

/** One use of a class or resource by name, which a native image can serve only if its metadata foresaw it. */
record Lookup(Kind kind, String owner, String member) {
    enum Kind {
        CLASS,
        ARRAY,
        CONSTRUCTOR,
        METHOD,
        FIELD,
        SERIALIZATION,
        RESOURCE
    }

    @Override
    public String toString() {
        return kind + " " + owner + " " + member;
    }
}
