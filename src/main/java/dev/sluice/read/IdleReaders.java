package dev.sluice.read;

import io.vertx.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lends each read the reader that stands nearest. One that is left alone gives up what it has fetched. */
@Singleton
class IdleReaders {
    private static final Duration FETCHES_KEPT_FOR = Duration.ofSeconds(5);

    private final ReadConsumers consumers;
    private final int most;
    private final Vertx vertx;
    private final long sweeps;
    /** When each was given back. The least recently used comes first. */
    private final Map<Reader, Instant> idle = new LinkedHashMap<>();

    IdleReaders(ReadConsumers consumers, ReadConfig config, ReadMemory memory, Vertx vertx) {
        this.consumers = consumers;
        this.most = config.readers();
        this.vertx = vertx;
        memory.add(waited -> dropFetchesBefore(Instant.MAX));
        sweeps = vertx.setPeriodic(
                1_000, timer -> dropFetchesBefore(Instant.now().minus(FETCHES_KEPT_FOR)));
    }

    Reader borrow(@Nullable Cursor cursor) {
        return nearest(cursor).orElseGet(() -> new Reader(consumers));
    }

    private synchronized Optional<Reader> nearest(@Nullable Cursor cursor) {
        Set<Reader> readers = idle.keySet();
        Optional<Reader> nearest = readers.stream()
                .filter(reader -> cursor != null && reader.standsAt(cursor))
                .findFirst()
                .or(() -> readers.stream().filter(Reader::holdsNothing).findFirst())
                .or(() -> readers.stream()
                        .filter(reader -> readers.size() >= most || !reader.isCharged())
                        .findFirst());
        nearest.ifPresent(readers::remove);
        return nearest;
    }

    void giveBack(Reader reader) {
        Reader surplus;
        synchronized (this) {
            idle.put(reader, Instant.now());
            if (idle.size() <= most) {
                return;
            }
            surplus = idle.keySet().iterator().next();
            idle.remove(surplus);
        }
        surplus.close();
    }

    private synchronized void dropFetchesBefore(Instant time) {
        idle.forEach((reader, since) -> {
            if (reader.isCharged() && since.isBefore(time)) {
                reader.dropFetched();
            }
        });
    }

    @PreDestroy
    synchronized void close() {
        vertx.cancelTimer(sweeps);
        idle.keySet().forEach(Reader::close);
        idle.clear();
    }
}
