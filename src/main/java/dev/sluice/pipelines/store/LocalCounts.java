package dev.sluice.pipelines.store;

import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The committed counts of the partitions that this replica runs now. Stream threads publish, requests ask. */
@Singleton
public class LocalCounts {
    private final Map<Place, CommittedCounts> published = new ConcurrentHashMap<>();

    private final Set<Place> committing = ConcurrentHashMap.newKeySet();

    private record Place(String pipeline, int partition) {}

    /** Says that a commit is under way, whose counts will be published. */
    public void announce(String pipeline, int partition) {
        committing.add(new Place(pipeline, partition));
    }

    /** Kafka shows a commit a moment before the committing thread hears of it. */
    public long awaitingPublication(String pipeline) {
        return committing.stream()
                .filter(place -> place.pipeline().equals(pipeline))
                .count();
    }

    public void publish(String pipeline, int partition, CommittedCounts counts) {
        Place place = new Place(pipeline, partition);
        Optional.ofNullable(published.put(place, counts)).ifPresent(CommittedCounts::release);
        committing.remove(place);
    }

    /** Does nothing if another thread has published the partition since. */
    public void withdraw(String pipeline, int partition, CommittedCounts counts) {
        Place place = new Place(pipeline, partition);
        if (published.remove(place, counts)) {
            committing.remove(place);
            counts.release();
        }
    }

    public boolean has(String pipeline, int partition) {
        return published.containsKey(new Place(pipeline, partition));
    }

    /** Empty if the partition is not here, or is still restoring. */
    public Optional<Answer> answer(String pipeline, int partition, Question question) {
        Place place = new Place(pipeline, partition);
        CommittedCounts tried = null;
        // A commit may replace the counts between the look-up and the question.
        for (CommittedCounts counts = published.get(place);
                counts != null && counts != tried;
                counts = published.get(place)) {
            Optional<Answer> answer = counts.answer(question);
            if (answer.isPresent()) {
                return answer;
            }
            tried = counts;
        }
        return Optional.empty();
    }
}
