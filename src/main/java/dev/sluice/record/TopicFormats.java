package dev.sluice.record;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.arc.All;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses formats: the request's, else the topic's settings, else what its writer knows, else {@code auto}. */
@Startup
@Singleton
public class TopicFormats {
    private final Map<String, TopicSide> keys = new HashMap<>();
    private final Map<String, TopicSide> values = new HashMap<>();
    private final List<KnownFormats> writers;

    TopicFormats(FormatConfig config, ObjectMapper mapper, @All List<KnownFormats> writers) {
        this.writers = writers;
        config.topics().forEach((topic, settings) -> {
            keys.put(topic, TopicSide.configure(topic, Side.KEY, settings, mapper));
            values.put(topic, TopicSide.configure(topic, Side.VALUE, settings, mapper));
        });
    }

    public Formats of(String topic) {
        return of(topic, null, null);
    }

    /** For a writer, whose own formats take the place of those that other writers know. */
    public Formats of(String topic, Formats writers) {
        return new Formats(
                Objects.requireNonNullElse(configured(topic, Side.KEY).preferred(), writers.key()),
                Objects.requireNonNullElse(configured(topic, Side.VALUE).preferred(), writers.value()));
    }

    private TopicSide configured(String topic, Side side) {
        return (side == Side.KEY ? keys : values).getOrDefault(topic, TopicSide.UNCONFIGURED);
    }

    /** Refuses a name that is unknown, or that the topic is not set up for. */
    public Formats of(String topic, @Nullable String keyFormat, @Nullable String valueFormat) {
        return new Formats(choose(topic, Side.KEY, keyFormat), choose(topic, Side.VALUE, valueFormat));
    }

    private Format choose(String topic, Side side, @Nullable String name) {
        TopicSide configured = configured(topic, side);
        if (name != null) {
            return configured.named(side + "Format", name, topic, side);
        }
        if (configured.preferred() != null) {
            return configured.preferred();
        }
        for (KnownFormats writer : writers) {
            Optional<Format> known = writer.formatOf(topic, side);
            if (known.isPresent()) {
                return known.get();
            }
        }
        return BasicFormat.AUTO;
    }
}
