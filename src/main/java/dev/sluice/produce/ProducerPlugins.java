package dev.sluice.produce;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.clients.producer.ProducerConfig.INTERCEPTOR_CLASSES_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.PARTITIONER_CLASS_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import dev.sluice.produce.intercept.InterceptorChain;
import dev.sluice.produce.partition.BuiltInPartitioners;
import dev.sluice.produce.partition.KeyIgnoringPartitioner;
import dev.sluice.produce.partition.Placement;
import dev.sluice.produce.send.RecordsChannel;
import dev.sluice.produce.send.RecordsChannelCheck;
import dev.sluice.record.ConfiguredClass;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Partitioner;
import org.jspecify.annotations.Nullable;

/** The partitioner and interceptors of each topic and of the {@code records} channel, made and checked at start-up. */
@Startup
@Singleton
class ProducerPlugins {
    private final Map<BuiltInPartitioners, Placement> builtIn =
            Maps.toMap(List.of(BuiltInPartitioners.values()), BuiltInPartitioners::create);
    private final Map<String, Placement> placements = new HashMap<>();
    private final Map<String, InterceptorChain> interceptors = new HashMap<>();
    private final Placement channelPlacement;
    private final InterceptorChain channelInterceptors;
    private final Set<String> configured;
    private final boolean channelHasPlugins;

    ProducerPlugins(WriteConfig config, RecordsChannel channel, RecordsChannelCheck names) {
        configured = Set.copyOf(config.topics().keySet());
        config.topics().forEach(this::configureTopic);

        Map<String, Object> producer = channel.settings();
        String partitioner = text(producer, PARTITIONER_CLASS_CONFIG);
        List<String> classes = Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(text(producer, INTERCEPTOR_CLASSES_CONFIG));
        channelPlacement = partitioner.isEmpty()
                ? defaultPlacement(Boolean.parseBoolean(text(producer, PARTITIONER_IGNORE_KEYS_CONFIG)))
                : configure(names.nameOf(PARTITIONER_CLASS_CONFIG), partitioner, producer);
        channelInterceptors = InterceptorChain.configure(names.nameOf(INTERCEPTOR_CLASSES_CONFIG), classes, producer);
        channelHasPlugins = partitioner.contains(".") || !classes.isEmpty();
    }

    private void configureTopic(String topic, WriteConfig.Topic settings) {
        String partitioner = ConfiguredClass.topicSetting(topic, "partitioner");
        settings.partitioner()
                .ifPresent(name -> placements.put(topic, configure(partitioner, name, settings.properties())));
        String chain = ConfiguredClass.topicSetting(topic, "interceptors");
        settings.interceptors()
                .ifPresent(names ->
                        interceptors.put(topic, InterceptorChain.configure(chain, names, settings.properties())));
    }

    /** A bean may have given a class, or a list. */
    private static String text(Map<String, Object> settings, String key) {
        Object given = settings.getOrDefault(key, "");
        return (given instanceof List<?> several ? several : List.of(given))
                .stream()
                        .map(one -> one instanceof Class<?> type
                                ? type.getName()
                                : one.toString().strip())
                        .collect(Collectors.joining(","));
    }

    private static Placement defaultPlacement(boolean ignoresKeys) {
        return ignoresKeys
                ? new Placement(new KeyIgnoringPartitioner(), Placement.Sees.BYTES)
                : BuiltInPartitioners.MURMUR2.create();
    }

    private Placement configure(String setting, String name, Map<String, ?> properties) {
        if (name.contains(".")) {
            Partitioner own =
                    ConfiguredClass.create(setting, name, Partitioner.class, made -> made.configure(properties));
            return new Placement(own, Placement.Sees.BOTH_OBJECTS);
        }
        try {
            return named(setting, name);
        } catch (Problem unknown) {
            throw new ConfigurationException(unknown.detail());
        }
    }

    /** A request can name only a built-in partitioner: it must not load classes. */
    Placement placement(String topic, @Nullable String requested) {
        return requested != null ? named("partitioner", requested) : placements.getOrDefault(topic, channelPlacement);
    }

    InterceptorChain interceptors(String topic) {
        InterceptorChain own = interceptors.get(topic);
        return own == null ? channelInterceptors : own.then(channelInterceptors);
    }

    /** A user's class may block, as a serializer that asks a schema registry does. */
    boolean mayBlock(String topic) {
        return channelHasPlugins || configured.contains(topic);
    }

    private Placement named(String parameter, String name) {
        return requireNonNull(builtIn.get(Parameters.choice(parameter, name, BuiltInPartitioners.class)));
    }

    @PreDestroy
    void close() {
        placements.values().forEach(placement -> placement.partitioner().close());
        interceptors.values().forEach(InterceptorChain::close);
        channelPlacement.partitioner().close();
        channelInterceptors.close();
    }
}
