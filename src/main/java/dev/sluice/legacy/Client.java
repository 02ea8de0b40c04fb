package dev.sluice.legacy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.problem.Parameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** A kind of Kafka client: the keys that it takes today, and those of 0.8 that changed. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes the tables.
enum Client {
    PRODUCER(ProducerConfig.configDef(), OldProducerKeys.ALL, "serializer", OldProducerKeys.BYTES),
    CONSUMER(ConsumerConfig.configDef(), OldConsumerKeys.ALL, "deserializer", OldConsumerKeys.BYTES);

    private final Map<String, ConfigDef.ConfigKey> definitions;
    private final Set<String> currentKeys;
    private final Map<String, OldKey> oldKeys = new HashMap<>();
    private final Map<String, String> byteSerdes;

    Client(ConfigDef definition, List<OldKey> changed, String serde, String bytes) {
        definitions = definition.configKeys();
        byteSerdes = ImmutableMap.of("key." + serde, bytes, "value." + serde, bytes);
        // Kafka's string serdes read these, though no client declares them.
        currentKeys = Sets.union(
                        definitions.keySet(),
                        Set.of(serde + ".encoding", "key." + serde + ".encoding", "value." + serde + ".encoding"))
                .immutableCopy();
        changed.forEach(key -> oldKeys.put(key.name(), key));
        for (String metrics : List.of(
                "metrics.reporters",
                "metrics.polling.interval.secs",
                "csv.metrics.dir",
                "csv.metrics.reporter.enabled")) {
            String name = "kafka." + metrics;
            oldKeys.put(name, OldKey.gone(name, "Metrics go to the MetricsReporter classes in metric.reporters."));
        }
    }

    Set<String> currentKeys() {
        return currentKeys;
    }

    Map<String, OldKey> oldKeys() {
        return oldKeys;
    }

    /** The two settings without which the client does not start, set to leave bytes as they are. */
    Map<String, String> byteSerdes() {
        return byteSerdes;
    }

    boolean knows(String key) {
        return currentKeys.contains(key) || oldKeys.containsKey(key);
    }

    Client other() {
        return this == PRODUCER ? CONSUMER : PRODUCER;
    }

    /**
     * Checks one value. Class names are taken on trust, since checking one would load it.
     *
     * @throws ConfigException if today's client refuses the value
     */
    void check(String key, String value) {
        ConfigDef.ConfigKey definition = definitions.get(key);
        if (definition != null && definition.type != ConfigDef.Type.CLASS) {
            Object parsed = ConfigDef.parseType(key, value, definition.type);
            if (definition.validator != null) {
                definition.validator.ensureValid(key, parsed);
            }
        }
    }

    /** @throws KafkaException if today's client refuses the combination */
    void checkTogether(Map<String, String> properties) {
        Map<String, Object> inert = new HashMap<>(Maps.filterKeys(properties, this::loadsNothing));
        inert.putAll(byteSerdes);
        // A file without brokers gets a note, and is still checked.
        inert.putIfAbsent(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "localhost:9092");
        if (this == PRODUCER) {
            new ProducerConfig(inert);
        } else {
            new ConsumerConfig(inert);
        }
    }

    private boolean loadsNothing(String key) {
        ConfigDef.ConfigKey definition = definitions.get(key);
        return definition != null
                && definition.type != ConfigDef.Type.CLASS
                && !key.equals(AbstractConfig.CONFIG_PROVIDERS_CONFIG);
    }

    @Override
    public String toString() {
        return Parameters.spelling(this);
    }
}
