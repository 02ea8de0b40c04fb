package dev.sluice.produce.intercept;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.google.common.base.Preconditions;
import dev.sluice.json.ByteScan;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Gives an interceptor keys and values of the types that it declares: {@code byte[]} or {@code String}. */
record TypedInterceptor(ProducerInterceptor<Object, Object> delegate, boolean textKeys, boolean textValues) {

    static TypedInterceptor of(String setting, ProducerInterceptor<Object, Object> interceptor) {
        JavaType declared = TypeFactory.defaultInstance()
                .constructType(interceptor.getClass())
                .findSuperType(ProducerInterceptor.class);
        List<Class<?>> types = List.of(
                declared.containedTypeOrUnknown(0).getRawClass(),
                declared.containedTypeOrUnknown(1).getRawClass());
        if (!List.of(byte[].class, String.class, Object.class).containsAll(types)) {
            throw new ConfigurationException(
                    setting + " names " + interceptor.getClass().getName()
                            + ", whose key and value types must be byte[] or String, since it runs after serialization");
        }
        return new TypedInterceptor(interceptor, types.get(0) == String.class, types.get(1) == String.class);
    }

    ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        try {
            ProducerRecord<Object, Object> result =
                    delegate.onSend(retype(record, given(record.key(), textKeys), given(record.value(), textValues)));
            Preconditions.checkState(result != null, "it returned null");
            Preconditions.checkState(result.topic().equals(record.topic()), "it may not change the topic");
            return retype(result, stored(result.key()), stored(result.value()));
        } catch (RuntimeException refusal) {
            // Kafka would log this and send the record unchanged, which is a wrong record for whoever reads it.
            throw new Problem(
                    ErrorCode.INVALID_RECORD,
                    "The interceptor " + delegate.getClass().getSimpleName() + " refused the record: "
                            + refusal.getMessage());
        }
    }

    private static <T> ProducerRecord<T, T> retype(ProducerRecord<?, ?> record, @Nullable T key, @Nullable T value) {
        return new ProducerRecord<>(
                record.topic(), record.partition(), record.timestamp(), key, value, record.headers());
    }

    private static @Nullable Object given(byte @Nullable [] bytes, boolean asText) {
        if (bytes == null || !asText) {
            return bytes;
        }
        Preconditions.checkArgument(ByteScan.isUtf8(bytes), "it takes text, and the record is not UTF-8");
        return new String(bytes, UTF_8);
    }

    private static byte @Nullable [] stored(@Nullable Object returned) {
        return returned instanceof String text ? text.getBytes(UTF_8) : (byte[]) returned;
    }
}
