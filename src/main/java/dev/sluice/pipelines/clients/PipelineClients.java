package dev.sluice.pipelines.clients;

import dev.sluice.cluster.MissingTopics;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.position.Positions;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;

/** The clients of one built-in pipeline: bounded in memory, and passing records in batches. */
public final class PipelineClients extends StreamsClients {
    private final Pipeline pipeline;
    private final ThreadMemory memory;
    private final Positions positions;
    private final OffsetBackups backups;
    private final Collection<BatchingConsumer> consumers = new CopyOnWriteArrayList<>();

    public PipelineClients(
            Pipeline pipeline, ThreadMemory memory, Positions positions, OffsetBackups backups, MissingTopics missing) {
        super(missing);
        this.pipeline = pipeline;
        this.memory = memory;
        this.positions = positions;
        this.backups = backups;
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        BatchingConsumer consumer = new BatchingConsumer(settings, pipeline, memory, positions, backups);
        consumers.removeIf(BatchingConsumer::isClosed);
        consumers.add(consumer);
        return consumer;
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        return new BatchingProducer(settings, memory.inFlightBytes());
    }

    public long threadsThatPolledWithin(Duration time) {
        return consumers.stream()
                .filter(consumer -> !consumer.isClosed() && consumer.hasPolledWithin(time))
                .count();
    }

    public boolean wasBusyWithin(Duration time) {
        return consumers.stream().anyMatch(consumer -> consumer.wasBusyWithin(time));
    }
}
