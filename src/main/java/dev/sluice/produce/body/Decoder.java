package dev.sluice.produce.body;

/** Turns a body, chunk by chunk, into records. A {@code Problem} ends the body. One thread uses it at a time. */
public interface Decoder {
    void feed(byte[] chunk, boolean last, RecordSink sink);

    /** The bytes that it keeps, or is going to, until more of the body arrives. */
    long held();

    /** Of a body that streams, the line of the record that the sink is being given. */
    default long line() {
        return 0;
    }

    /** Whether the records before a bad one are written. Otherwise the body is checked whole first. */
    boolean streams();
}
