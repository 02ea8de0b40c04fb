package dev.sluice.memory;

/** What the memory account has a budget for. The shares leave a fifth of the heap to the service itself. */
public enum Use {
    /** Records on their way to Kafka, with the producers' buffers. */
    WRITES(18, "sluice.writes.memory"),
    /** Bodies that hold no records, while they arrive. */
    BODIES(2, "sluice.http.max-arriving-size"),
    /** Fetches for reads and tails, and what their clients have not taken yet. */
    READS(13, "sluice.reads.unsent-memory"),
    /** Group members' fetches and unacknowledged pages. */
    GROUPS(11, "sluice.groups.page-memory"),
    /** What the listener has polled and not delivered. */
    PUSH(5, "sluice.listener.poll-size"),
    /** Partial sums, and the buffers of Streams' clients. */
    PIPELINES(19, "sluice.streams.memory"),
    /** Records that are too large for their own feature's budget, which take turns here. */
    LARGE_RECORDS(12, "sluice.memory.large-records");

    private final int percentOfHeap;
    private final String setting;

    Use(int percentOfHeap, String setting) {
        this.percentOfHeap = percentOfHeap;
        this.setting = setting;
    }

    int percentOfHeap() {
        return percentOfHeap;
    }

    /** The setting that fixes its size, for messages. */
    public String setting() {
        return setting;
    }
}
