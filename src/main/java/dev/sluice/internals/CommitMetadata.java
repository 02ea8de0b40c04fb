package dev.sluice.internals;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorMetadata;
import org.apache.kafka.streams.processor.internals.TopicPartitionMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Named numbers that Streams commits with a task's offsets, and gives back when the task starts. A store would need a
 * changelog, which keeps a source from growing. {@code StreamsInternalsTest} fails when this no longer holds.
 */
public final class CommitMetadata {
    private final ProcessorMetadata numbers;

    private CommitMetadata(ProcessorMetadata numbers) {
        this.numbers = numbers;
    }

    public static CommitMetadata ofTask(ProcessorContext<?, ?> context) {
        return new CommitMetadata(((InternalProcessorContext<?, ?>) context).processorMetadata());
    }

    /** Has no numbers if another client made the commit. */
    public static CommitMetadata of(OffsetAndMetadata commit) {
        return new CommitMetadata(
                TopicPartitionMetadata.decode(commit.metadata()).processorMetadata());
    }

    /** A commit as Streams would have made it. */
    public static OffsetAndMetadata commit(long offset, Map<String, Long> numbers) {
        return new OffsetAndMetadata(
                offset, new TopicPartitionMetadata(-1, new ProcessorMetadata(new HashMap<>(numbers))).encode());
    }

    public @Nullable Long get(String name) {
        return numbers.get(name);
    }

    public void putAll(Map<String, Long> more) {
        more.forEach(numbers::put);
    }
}
