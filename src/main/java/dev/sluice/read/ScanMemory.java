package dev.sluice.read;

import dev.sluice.memory.Budget;
import org.jspecify.annotations.Nullable;

/** What one scan holds: its footprint from the first fetch on, and its page as that grows. */
final class ScanMemory implements AutoCloseable {
    /** A page may always reach this size, and grows by as much at a time. */
    private static final int STEP_BYTES = 256 * 1024;

    private final ReadMemory memory;
    private final String topic;
    private final ReadMemory.Footprint footprint;
    private final Reader reader;
    private final Budget.Share page;
    private Budget.@Nullable Share fetching;
    private long pageRoom = STEP_BYTES;

    ScanMemory(ReadMemory memory, String topic, ReadMemory.Footprint footprint, Reader reader) {
        this.memory = memory;
        this.topic = topic;
        this.footprint = footprint;
        this.reader = reader;
        this.page = memory.share(topic);
    }

    int brokers() {
        return footprint.brokers();
    }

    /** Blocks until the reader may fetch. */
    void reserve() {
        if (fetching == null) {
            fetching = memory.reserve(topic, footprint.total(), waited -> {
                if (reader.isCharged()) {
                    reader.dropFetched();
                }
            });
            reader.chargeTo(null);
            page.overdrawTo(pageRoom);
        }
    }

    /** Whether a page of this size may take one more record. */
    boolean allows(long pageBytes) {
        if (pageBytes >= pageRoom && ReadMemory.tryGrow(page, pageBytes + STEP_BYTES)) {
            pageRoom = pageBytes + STEP_BYTES;
        }
        return pageBytes < pageRoom;
    }

    /** Gives the share of the finished page. Other features wait for the large records' turn, so no reader keeps it. */
    Budget.Share finish(long pageBytes) {
        if (fetching != null && !footprint.large()) {
            reader.chargeTo(memory.charge("idle readers", footprint.fetches()));
        } else if (fetching != null) {
            reader.dropAllFetches();
            if (pageBytes > pageRoom) {
                fetching.overdrawTo(pageBytes);
                return fetching.split(pageBytes);
            }
        }
        page.overdrawTo(pageBytes);
        return page.split(pageBytes);
    }

    @Override
    public void close() {
        page.shrinkTo(0);
        if (fetching != null) {
            fetching.shrinkTo(0);
        }
    }
}
