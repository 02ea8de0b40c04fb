package dev.sluice.produce;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import dev.sluice.produce.intercept.InterceptorChain;
import dev.sluice.produce.partition.BuiltInPartitioners;
import dev.sluice.produce.partition.Placement;
import dev.sluice.record.ConfiguredClass;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.Partitioner;
import org.jspecify.annotations.Nullable;

/** The partitioner and interceptors of each topic, made and checked at start-up. */
@Startup
@Singleton
class TopicPlugins {
    private final Map<BuiltInPartitioners, Placement> builtIn =
            Maps.toMap(List.of(BuiltInPartitioners.values()), BuiltInPartitioners::create);
    private final Map<String, Placement> placements = new HashMap<>();
    private final Map<String, InterceptorChain> interceptors = new HashMap<>();
    private final Set<String> configured;

    TopicPlugins(WriteConfig config) {
        configured = Set.copyOf(config.topics().keySet());
        config.topics().forEach((topic, settings) -> {
            settings.partitioner()
                    .ifPresent(name -> placements.put(topic, configure(topic, name, settings.properties())));
            String setting = ConfiguredClass.topicSetting(topic, "interceptors");
            settings.interceptors()
                    .ifPresent(names ->
                            interceptors.put(topic, InterceptorChain.configure(setting, names, settings.properties())));
        });
    }

    private Placement configure(String topic, String name, Map<String, String> properties) {
        String setting = ConfiguredClass.topicSetting(topic, "partitioner");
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
        if (requested != null) {
            return named("partitioner", requested);
        }
        return placements.getOrDefault(topic, requireNonNull(builtIn.get(BuiltInPartitioners.MURMUR2)));
    }

    InterceptorChain interceptors(String topic) {
        return interceptors.getOrDefault(topic, InterceptorChain.EMPTY);
    }

    /** A user's class may block, as a serializer that asks a schema registry does. */
    boolean mayBlock(String topic) {
        return configured.contains(topic);
    }

    private Placement named(String parameter, String name) {
        return requireNonNull(builtIn.get(Parameters.choice(parameter, name, BuiltInPartitioners.class)));
    }

    @PreDestroy
    void close() {
        placements.values().forEach(placement -> placement.partitioner().close());
        interceptors.values().forEach(InterceptorChain::close);
    }
}
