package dev.sluice.produce.send;

import com.google.common.primitives.Ints;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.OwnChannels;
import dev.sluice.produce.WriteConfig;
import io.smallrye.reactive.messaging.ClientCustomizer;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.eclipse.microprofile.config.Config;

/** Fits the {@code records} channel's producer to the write path. docs/writing.md says what changing a default risks. */
@Singleton
public class RecordsChannel implements ClientCustomizer<Map<String, Object>> {
    /** In the application's properties, these would hide what a user sets for all producers. */
    private static final Map<String, String> DEFAULTS = Map.of(
            ProducerConfig.LINGER_MS_CONFIG, "0",
            ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, "1",
            ProducerConfig.BATCH_SIZE_CONFIG, "262144",
            ProducerConfig.BUFFER_MEMORY_CONFIG, "67108864",
            ProducerConfig.MAX_REQUEST_SIZE_CONFIG, "16777216",
            ProducerConfig.RETRY_BACKOFF_MS_CONFIG, "20",
            ProducerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, "1000",
            ProducerConfig.SEND_BUFFER_CONFIG, "-1",
            ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");

    /** Sluice runs these itself. A producer gets records that are placed already, and may get one more than once. */
    private static final Set<String> PLUG_INS =
            Set.of(ProducerConfig.PARTITIONER_CLASS_CONFIG, ProducerConfig.INTERCEPTOR_CLASSES_CONFIG);

    private final RecordsChannelCheck check;
    private final long retryMillis;
    private volatile Map<String, Object> complete = Map.of();

    RecordsChannel(WriteConfig config, RecordsChannelCheck check) {
        this.check = check;
        retryMillis = Math.max(config.writes().asyncRetryTime().toMillis(), ClusterWatch.FAILOVER_TIME.toMillis());
    }

    /** The producer's settings with its plug-ins, once the channels have been made. */
    public Map<String, Object> settings() {
        return complete;
    }

    /** Last, to see what other customizers have set. */
    @Override
    public int getPriority() {
        return Integer.MAX_VALUE;
    }

    @Override
    public Map<String, Object> customize(String channel, Config attributes, Map<String, Object> settings) {
        if (!channel.equals(OwnChannels.RECORDS)) {
            return settings;
        }
        check.checkProducer(settings);
        // The connector has filled in a default of its own for this one.
        if (attributes
                .getOptionalValue(ProducerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, String.class)
                .isEmpty()) {
            settings.remove(ProducerConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, "10000");
        }
        DEFAULTS.forEach(settings::putIfAbsent);
        Map<String, Object> producer = new HashMap<>(settings);
        producer.keySet().removeAll(PLUG_INS);
        ProducerConfig parsed = new ProducerConfig(producer);
        producer.putIfAbsent(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, deliveryTimeout(parsed));
        // The parsed settings have the values of config providers.
        settings.putAll(parsed.originals());
        complete = Map.copyOf(settings);
        return producer;
    }

    /** Only the producer's own retries neither repeat nor reorder records, so they last for the async retry time. */
    private String deliveryTimeout(ProducerConfig given) {
        long oneTry =
                given.getLong(ProducerConfig.LINGER_MS_CONFIG) + given.getInt(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG);
        return String.valueOf(Ints.saturatedCast(Math.max(retryMillis, oneTry)));
    }
}
