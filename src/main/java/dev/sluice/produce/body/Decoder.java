package dev.sluice.produce.body;

/** Turns a body, chunk by chunk, into records. A {@code Problem} ends the body. One thread uses it at a time. */
public interface Decoder {
    void feed(byte[] chunk, boolean last, RecordSink sink);

    /** The bytes that it keeps, or is going to, until more of the body arrives. */
    long held();

    /** Whether the records before a bad one are written. Otherwise the body is checked whole first. */
    boolean streams();
}
