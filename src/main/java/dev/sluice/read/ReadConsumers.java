package dev.sluice.read;

import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.ClientSettings;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** Makes the consumers of reads and tails. */
@Singleton
class ReadConsumers {
    private static final Duration FEED_FETCH_WAIT = Duration.ofMillis(100);

    private final ClientSettings clients;
    private final int fetchBytes;

    ReadConsumers(ClientSettings clients, ReadMemory memory) {
        this.clients = clients;
        this.fetchBytes = memory.fetchBytes();
    }

    BoundedConsumer forPages(Duration fetchWait) {
        // Each change of topic refreshes the metadata, no sooner than the backoff after the last time.
        return create("read", fetchWait, fetchBytes, 2);
    }

    BoundedConsumer forFeed() {
        return create("tail", FEED_FETCH_WAIT, feedFetchBytes(), 10);
    }

    int feedFetchBytes() {
        return fetchBytes / 2;
    }

    private BoundedConsumer create(String purpose, Duration fetchWait, int fetchMaxBytes, int backoffMillis) {
        Map<String, Object> settings = clients.consumer(purpose);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) fetchWait.toMillis());
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, fetchMaxBytes);
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        settings.put(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, backoffMillis);
        // Only when this is over does a consumer look for the successor of a broker that hangs.
        settings.putIfAbsent(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG, (int)
                ClientSettings.CALL_TIMEOUT.plus(fetchWait).toMillis());
        return new BoundedConsumer(settings);
    }
}
