package dev.sluice.produce.send;

import com.google.common.primitives.Ints;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.produce.WriteConfig;
import io.smallrye.reactive.messaging.ClientCustomizer;
import jakarta.inject.Singleton;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.eclipse.microprofile.config.Config;

/** Has the producer retry for the async retry time, since only its own retries neither repeat nor reorder records. */
@Singleton
class RecordsChannel implements ClientCustomizer<Map<String, Object>> {
    private final long retryMillis;

    RecordsChannel(WriteConfig config) {
        retryMillis = Math.max(config.writes().asyncRetryTime().toMillis(), ClusterWatch.FAILOVER_TIME.toMillis());
    }

    @Override
    public Map<String, Object> customize(String channel, Config attributes, Map<String, Object> settings) {
        if (channel.equals(BatchChannel.RECORDS)) {
            ProducerConfig given = new ProducerConfig(settings);
            long oneTry = given.getLong(ProducerConfig.LINGER_MS_CONFIG)
                    + given.getInt(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG);
            settings.putIfAbsent(
                    ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                    String.valueOf(Ints.saturatedCast(Math.max(retryMillis, oneTry))));
        }
        return settings;
    }
}
