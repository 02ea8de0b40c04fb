package dev.sluice.listener;

import io.smallrye.mutiny.Multi;
import io.smallrye.reactive.messaging.PublisherDecorator;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Keeps the channel from subscribing, and so from making a consumer, when there is nothing to listen to. SmallRye would
 * warn of a disabled channel at each start.
 */
@Singleton
class IdleChannel implements PublisherDecorator {
    private final Subscription subscription;

    IdleChannel(Subscription subscription) {
        this.subscription = subscription;
    }

    @Override
    public Multi<? extends Message<?>> decorate(
            Multi<? extends Message<?>> publisher, List<String> channels, boolean isConnector) {
        boolean idle = !subscription.isOn() && channels.stream().anyMatch(ListenerChannel::isListener);
        return idle ? Multi.createFrom().nothing() : publisher;
    }
}
