package dev.sluice.benchmark;

import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.MoreExecutors;
import dev.sluice.testing.Kafka;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes lines to a topic at a steady rate, on a thread of its own. */
final class Feed implements AutoCloseable {
    private static final int TICKS_A_SECOND = 100;

    private final Producer<byte[], byte[]> producer;
    private final String topic;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();

    Feed(Kafka kafka, String topic, Iterable<String> lines, int linesASecond) {
        this.producer = kafka.newProducer(Map.of());
        this.topic = topic;
        Iterator<String> endless = Iterators.cycle(lines);
        clock.scheduleAtFixedRate(
                () -> Iterators.limit(endless, linesASecond / TICKS_A_SECOND).forEachRemaining(this::write),
                0,
                1_000 / TICKS_A_SECOND,
                TimeUnit.MILLISECONDS);
    }

    void write(String line) {
        producer.send(new ProducerRecord<>(topic, Kafka.bytes(line)));
    }

    @Override
    public void close() {
        MoreExecutors.shutdownAndAwaitTermination(clock, Duration.ofSeconds(10));
        producer.close();
    }
}
