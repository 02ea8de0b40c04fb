package dev.sluice.pipelines.topology;

import dev.sluice.pipelines.steps.OutputTopic;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.problem.Parameters;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/** Gathers what a step sends, and forwards it to the sinks in {@link OutputBatch}es. */
final class SinkBuffers {
    private static final int MOST_RECORDS = 512;
    private static final int MOST_BYTES = 64 << 10;

    private final String processor;
    private final ProcessorContext<byte[], byte[]> context;
    private final Map<Sink, List<ProducerRecord<byte[], byte[]>>> held = new EnumMap<>(Sink.class);
    private int records;
    private long bytes;

    SinkBuffers(String processor, ProcessorContext<byte[], byte[]> context) {
        this.processor = processor;
        this.context = context;
    }

    /** Each processor has sinks of its own, as nodes that share one would be one sub-topology. */
    static String nodeOf(String processor, Sink sink) {
        return processor + "." + Parameters.spelling(sink);
    }

    void add(Sink sink, ProducerRecord<byte[], byte[]> record) {
        held.computeIfAbsent(sink, same -> new ArrayList<>()).add(record);
        bytes += OutputTopic.lengthOf(record.key()) + OutputTopic.lengthOf(record.value());
        if (++records >= MOST_RECORDS || bytes >= MOST_BYTES) {
            flush();
        }
    }

    void flush() {
        held.forEach((sink, batch) -> forward(sink, new OutputBatch(batch, () -> {})));
        held.clear();
        records = 0;
        bytes = 0;
    }

    void forward(Sink sink, OutputBatch batch) {
        context.forward(batch.carrier(context.currentSystemTimeMs()), nodeOf(processor, sink));
    }
}
