package dev.sluice.cluster;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.lang.reflect.Field;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.apache.kafka.clients.producer.internals.RecordAccumulator;
import org.apache.kafka.clients.producer.internals.Sender;

/** The private parts of a {@link KafkaProducer} that Sluice needs. A Kafka upgrade must check their uses. */
@RegisterForReflection(targets = KafkaProducer.class, methods = false)
public record ProducerParts(ProducerMetadata metadata, RecordAccumulator accumulator, Sender sender) {
    public static ProducerParts of(Producer<?, ?> producer) {
        try {
            return new ProducerParts(
                    (ProducerMetadata) read("metadata", producer),
                    (RecordAccumulator) read("accumulator", producer),
                    (Sender) read("sender", producer));
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("This release of the Kafka client is not supported", changed);
        }
    }

    private static Object read(String name, Producer<?, ?> producer) throws ReflectiveOperationException {
        Field field = KafkaProducer.class.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(producer);
    }
}
