package dev.sluice.record;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Enums;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** The formats that configuration gives to the keys, or the values, of one topic. */
record TopicSide(@Nullable Format preferred, @Nullable Format java) {
    static final TopicSide UNCONFIGURED = new TopicSide(null, null);
    private static final String JAVA = "java";

    /** Stops start-up on settings that cannot work. */
    static TopicSide configure(String topic, Side side, FormatConfig.Topic config, ObjectMapper mapper) {
        boolean key = side == Side.KEY;
        String setting = ConfiguredClass.topicSetting(topic, side + "-");
        Optional<JavaType> type = (key ? config.keyClass() : config.valueClass())
                .map(name -> mapper.constructType(ConfiguredClass.load(setting + "class", name, Object.class)));
        Format java = type.filter(named -> named.isTypeOrSubTypeOf(Serializable.class))
                .map(named -> javaFormat(topic, named, mapper))
                .orElse(null);
        Format serde = serdeFormat(topic, side, config, type, mapper);
        Optional<String> format = key ? config.keyFormat() : config.valueFormat();
        if (format.isPresent() && serde != null) {
            throw new ConfigurationException(setting + "format and " + setting + "serializer exclude each other");
        }
        if (type.isPresent() && serde == null && java == null) {
            throw new ConfigurationException(
                    setting + "class names a class that is not Serializable, and no serializer is set");
        }
        try {
            TopicSide unnamed = new TopicSide(serde != null ? serde : java, java);
            return format.map(name -> new TopicSide(unnamed.named(setting + "format", name, topic, side), java))
                    .orElse(unnamed);
        } catch (Problem wrong) {
            throw new ConfigurationException(wrong.detail());
        }
    }

    Format named(String parameter, String name, String topic, Side side) {
        if (name.equalsIgnoreCase(JAVA)) {
            if (java == null) {
                throw Problem.invalidRequest(parameter + " is java, which needs a Serializable class in "
                        + ConfiguredClass.topicSetting(topic, side + "-class"));
            }
            return java;
        }
        return Enums.getIfPresent(BasicFormat.class, name.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> Problem.invalidRequest(parameter
                        + " must be one of [auto, string, json, long, binary, java], not " + Problem.quote(name)));
    }

    private static Format javaFormat(String topic, JavaType type, ObjectMapper mapper) {
        return new SerdeFormat(topic, type, mapper, new JavaSerializer<>(), new JavaDeserializer<>(type.getRawClass()));
    }

    @SuppressWarnings("unchecked") // A serializer gets objects of the type that it declares, or that the settings name.
    private static @Nullable Format serdeFormat(
            String topic, Side side, FormatConfig.Topic config, Optional<JavaType> named, ObjectMapper mapper) {
        boolean key = side == Side.KEY;
        String setting = ConfiguredClass.topicSetting(topic, side + "-");
        Serializer<Object> serializer = (key ? config.keySerializer() : config.valueSerializer())
                .map(name -> ConfiguredClass.create(
                        setting + "serializer",
                        name,
                        Serializer.class,
                        made -> made.configure(config.properties(), key)))
                .orElse(null);
        Deserializer<Object> deserializer = (key ? config.keyDeserializer() : config.valueDeserializer())
                .map(name -> ConfiguredClass.create(
                        setting + "deserializer",
                        name,
                        Deserializer.class,
                        made -> made.configure(config.properties(), key)))
                .orElse(null);
        Object declaring = serializer != null ? serializer : deserializer;
        if (declaring == null) {
            return null;
        }
        JavaType type = named.orElseGet(() -> mapper.constructType(declaring.getClass())
                .findSuperType(serializer != null ? Serializer.class : Deserializer.class)
                .containedTypeOrUnknown(0));
        return new SerdeFormat(topic, type, mapper, serializer, deserializer);
    }
}
