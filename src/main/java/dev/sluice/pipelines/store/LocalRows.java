package dev.sluice.pipelines.store;

import dev.sluice.pipelines.definition.Generation;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The committed rows of the partitions that this replica runs now. Stream threads publish, requests ask. */
@Singleton
public class LocalRows {
    private final Map<Place, CommittedRows> published = new ConcurrentHashMap<>();

    private record Place(Generation generation, int partition) {}

    /** One task's hold on its partition. */
    public final class Publisher {
        private final Place place;
        private @Nullable CommittedRows own;

        private Publisher(Place place) {
            this.place = place;
        }

        public void publish(CommittedRows rows) {
            own = rows;
            Optional.ofNullable(published.put(place, rows)).ifPresent(CommittedRows::release);
        }

        /** Does nothing if another thread has published the partition since. */
        public void withdraw() {
            if (own != null && published.remove(place, own)) {
                own.release();
            }
        }
    }

    public Publisher publisher(Generation generation, int partition) {
        return new Publisher(new Place(generation, partition));
    }

    /** Of the first block of sums that queries do not see yet. Empty if the partition is not here, or is still restoring. */
    public Optional<Long> offset(Generation generation, int partition) {
        return Optional.ofNullable(published.get(new Place(generation, partition)))
                .map(CommittedRows::offset);
    }

    /** Empty if the partition is not here, or is still restoring. */
    public Optional<RowResult> answer(Generation generation, int partition, RowQuery query) {
        Place place = new Place(generation, partition);
        CommittedRows tried = null;
        // A commit may replace the rows between the look-up and the query.
        for (CommittedRows rows = published.get(place); rows != null && rows != tried; rows = published.get(place)) {
            Optional<RowResult> answer = rows.answer(query);
            if (answer.isPresent()) {
                return answer;
            }
            tried = rows;
        }
        return Optional.empty();
    }
}
