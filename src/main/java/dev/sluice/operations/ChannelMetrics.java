package dev.sluice.operations;

import dev.sluice.cluster.OwnChannels;
import io.smallrye.reactive.messaging.observation.MessageObservation;
import io.smallrye.reactive.messaging.observation.MessageObservationCollector;
import io.smallrye.reactive.messaging.observation.ObservationContext;
import jakarta.annotation.Priority;
import jakarta.decorator.Decorator;
import jakarta.decorator.Delegate;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/**
 * Leaves Sluice's channels out of Quarkus's messaging metrics. Their messages are batches that nothing acknowledges, so
 * the figures would mislead, and each write would pay for them.
 */
@Decorator
@Priority(0)
class ChannelMetrics<T extends ObservationContext> implements MessageObservationCollector<T> {
    private final MessageObservationCollector<T> collector;

    ChannelMetrics(@Delegate MessageObservationCollector<T> collector) {
        this.collector = collector;
    }

    @Override
    public @Nullable T initObservation(String channel, boolean incoming, boolean emitter) {
        return OwnChannels.contains(channel) ? null : collector.initObservation(channel, incoming, emitter);
    }

    @Override
    public MessageObservation onNewMessage(String channel, Message<?> message, T context) {
        return collector.onNewMessage(channel, message, context);
    }
}
