package dev.sluice.pipelines.store;

import dev.sluice.pipelines.definition.Generation;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The committed counts of the partitions that this replica runs now. Stream threads publish, requests ask. */
@Singleton
public class LocalCounts {
    private final Map<Place, CommittedCounts> published = new ConcurrentHashMap<>();

    private record Place(Generation generation, int partition) {}

    /** One task's hold on its partition. */
    public final class Publisher {
        private final Place place;
        private @Nullable CommittedCounts own;

        private Publisher(Place place) {
            this.place = place;
        }

        public void publish(CommittedCounts counts) {
            own = counts;
            Optional.ofNullable(published.put(place, counts)).ifPresent(CommittedCounts::release);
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
                .map(CommittedCounts::offset);
    }

    /** Empty if the partition is not here, or is still restoring. */
    public Optional<CountResult> answer(Generation generation, int partition, CountQuery query) {
        Place place = new Place(generation, partition);
        CommittedCounts tried = null;
        // A commit may replace the counts between the look-up and the query.
        for (CommittedCounts counts = published.get(place);
                counts != null && counts != tried;
                counts = published.get(place)) {
            Optional<CountResult> answer = counts.answer(query);
            if (answer.isPresent()) {
                return answer;
            }
            tried = counts;
        }
        return Optional.empty();
    }
}
