package dev.sluice.pipelines.store;

import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The committed counts of the partitions that this replica runs now. Stream threads publish, requests ask. */
@Singleton
public class LocalCounts {
    private final Map<Place, CommittedCounts> published = new ConcurrentHashMap<>();

    private record Place(String pipeline, int partition) {}

    public void publish(String pipeline, int partition, CommittedCounts counts) {
        Optional.ofNullable(published.put(new Place(pipeline, partition), counts))
                .ifPresent(CommittedCounts::release);
    }

    /** Does nothing if another thread has published the partition since. */
    public void withdraw(String pipeline, int partition, CommittedCounts counts) {
        if (published.remove(new Place(pipeline, partition), counts)) {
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
