package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.clients.PipelineClients;
import java.time.Duration;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** Notices a stream thread that hangs, or has died and was not replaced. */
final class ThreadWatch {
    private final PipelineClients clients;
    private final int threads;
    private final Duration timeout;
    private volatile long excusedAt = System.nanoTime();

    /** The timeout is the one after which Kafka gives a silent thread's tasks to others. */
    ThreadWatch(PipelineClients clients, StreamsConfig config) {
        this.clients = clients;
        threads = config.getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG);
        Object millis = config.getMainConsumerConfigs("", "", 0)
                .getOrDefault(
                        ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                        ConsumerConfig.configDef().defaultValues().get(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG));
        timeout = Duration.ofMillis(Long.parseLong(String.valueOf(millis).strip()));
    }

    /** Starts the time afresh, while threads have a reason to be silent. */
    void excuse() {
        excusedAt = System.nanoTime();
    }

    Optional<String> fault() {
        return System.nanoTime() - excusedAt < timeout.toNanos() || clients.threadsThatPolledWithin(timeout) >= threads
                ? Optional.empty()
                : Optional.of("A stream thread has died, or has not polled for " + timeout.toSeconds()
                        + " s (max.poll.interval.ms)");
    }
}
