package dev.sluice.produce.body;

import org.apache.kafka.clients.producer.ProducerRecord;

/** Takes the records of a body, in order. It refuses one by throwing a {@code Problem}. */
public interface RecordSink extends java.util.function.Consumer<ProducerRecord<byte[], byte[]>> {}
