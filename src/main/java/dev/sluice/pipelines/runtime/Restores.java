package dev.sluice.pipelines.runtime;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;

/** The restores that one application has under way, in changelog offsets. */
public class Restores implements StateRestoreListener {
    private final Map<TopicPartition, Restore> running = new ConcurrentHashMap<>();

    private record Restore(long start, long reached, long end) {}

    /** How much of the changelogs that are being read has been restored. */
    public record RestoreProgress(long restored, long total) {}

    public Optional<RestoreProgress> progress() {
        return running.values().stream()
                .map(restore ->
                        new RestoreProgress(restore.reached() - restore.start(), restore.end() - restore.start()))
                .reduce((one, other) ->
                        new RestoreProgress(one.restored() + other.restored(), one.total() + other.total()));
    }

    /** A task that is closed in mid-restore reports no end. */
    void clear() {
        running.clear();
    }

    @Override
    public void onRestoreStart(TopicPartition changelog, String store, long start, long end) {
        running.put(changelog, new Restore(start, start, end));
    }

    @Override
    public void onBatchRestored(TopicPartition changelog, String store, long last, long records) {
        running.computeIfPresent(
                changelog,
                (same, restore) -> new Restore(restore.start(), Math.min(last + 1, restore.end()), restore.end()));
    }

    @Override
    public void onRestoreEnd(TopicPartition changelog, String store, long records) {
        running.remove(changelog);
    }

    @Override
    public void onRestoreSuspended(TopicPartition changelog, String store, long records) {
        running.remove(changelog);
    }
}
