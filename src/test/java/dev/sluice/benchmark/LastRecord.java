package dev.sluice.benchmark;

import dev.sluice.testing.Kafka;
import java.util.function.ToIntFunction;

/** The finish of a pipeline whose number of output records is known. Its result is their {@link Digest}. */
final class LastRecord implements Finish {
    private final Kafka kafka;
    private final String topic;
    private final long records;
    private final ToIntFunction<byte[]> hashOfValue;
    private final EndOffsets ends;

    LastRecord(Kafka kafka, String topic, long records, ToIntFunction<byte[]> hashOfValue) {
        this.kafka = kafka;
        this.topic = topic;
        this.records = records;
        this.hashOfValue = hashOfValue;
        ends = new EndOffsets(kafka, topic);
    }

    @Override
    public boolean isReached() {
        return ends.poll().orElse(0) >= records;
    }

    @Override
    public Object result() {
        Digest digest = new Digest();
        kafka.read(topic, record -> digest.add(hashOfValue.applyAsInt(record.value())));
        return digest.toString();
    }
}
