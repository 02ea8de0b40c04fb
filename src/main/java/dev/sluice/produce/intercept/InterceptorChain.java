package dev.sluice.produce.intercept;

import com.google.common.collect.Lists;
import dev.sluice.record.ConfiguredClass;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Headers;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Kafka interceptors, in the order of their setting. */
public final class InterceptorChain implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(InterceptorChain.class);
    private static final Map<String, String> BUILT_IN = Map.of(
            "add-headers", AddHeadersInterceptor.class.getName(),
            "append-suffix", AppendSuffixInterceptor.class.getName(),
            "count", CountingInterceptor.class.getName());

    private final List<TypedInterceptor> interceptors;

    private InterceptorChain(List<TypedInterceptor> interceptors) {
        this.interceptors = interceptors;
    }

    /** Each name is a built-in one or a class. */
    @SuppressWarnings("unchecked") // TypedInterceptor hands each the types that it declares.
    public static InterceptorChain configure(String setting, List<String> names, Map<String, ?> properties) {
        List<TypedInterceptor> interceptors = new ArrayList<>();
        for (String name : Lists.transform(names, String::strip)) {
            if (!name.contains(".") && !BUILT_IN.containsKey(name)) {
                throw new ConfigurationException(setting + " names " + name + ", which is no class and none of "
                        + new TreeSet<>(BUILT_IN.keySet()));
            }
            ProducerInterceptor<Object, Object> interceptor = ConfiguredClass.create(
                    setting,
                    BUILT_IN.getOrDefault(name, name),
                    ProducerInterceptor.class,
                    made -> made.configure(properties));
            interceptors.add(TypedInterceptor.of(setting, interceptor));
        }
        return new InterceptorChain(interceptors);
    }

    /** Shares the interceptors of both, so it is not to be closed. */
    public InterceptorChain then(InterceptorChain next) {
        return new InterceptorChain(
                Stream.concat(interceptors.stream(), next.interceptors.stream()).toList());
    }

    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        ProducerRecord<byte[], byte[]> intercepted = record;
        for (TypedInterceptor interceptor : interceptors) {
            intercepted = interceptor.onSend(intercepted);
        }
        return intercepted;
    }

    /** Runs on the producer's network thread. */
    public void onAcknowledgement(RecordMetadata metadata, @Nullable Exception failure, Headers headers) {
        for (TypedInterceptor interceptor : interceptors) {
            try {
                interceptor.delegate().onAcknowledgement(metadata, failure, headers);
            } catch (RuntimeException fault) {
                LOG.warnf(
                        fault,
                        "%s failed on an acknowledgement",
                        interceptor.delegate().getClass().getName());
            }
        }
    }

    @Override
    public void close() {
        interceptors.forEach(interceptor -> interceptor.delegate().close());
    }
}
