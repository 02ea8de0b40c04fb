package dev.sluice.listener;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.primitives.Ints;
import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.OwnChannels;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.problem.Problem;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.ClientCustomizer;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Fits the two Kafka channels to {@code sluice.listener.*}. Their fixed attributes are in the application's properties. */
@Singleton
class ListenerChannel implements ClientCustomizer<Map<String, Object>> {
    static final String NAME = OwnChannels.LISTENER;
    private static final Logger LOG = Logger.getLogger(ListenerChannel.class);
    /** A fetch under way, two polls that SmallRye holds, and the one that is being delivered. */
    private static final int COPIES_OF_A_POLL = 4;

    private static final long SMALLEST_POLL = 256 * 1024;

    private final Subscription subscription;
    private final BrokerLimits limits;
    private final int bytesPerPoll;
    private final String group;

    ListenerChannel(
            ListenerConfig config,
            Subscription subscription,
            MemoryAccount account,
            BrokerLimits limits,
            Config application) {
        // A group that is set for the whole connector is for a developer's channels, and would win over the attributes.
        this.group = application
                .getOptionalValue("mp.messaging.incoming." + NAME + ".group.id", String.class)
                .orElse(requireNonNull(subscription.asChannelAttributes().get(ConsumerConfig.GROUP_ID_CONFIG)));
        this.limits = limits;
        this.subscription = subscription;
        long share = account.budget(Use.PUSH).capacity() / COPIES_OF_A_POLL / Math.max(1, config.concurrency());
        this.bytesPerPoll = Ints.saturatedCast(Math.max(SMALLEST_POLL, share));
    }

    @Produces
    @Identifier(NAME)
    Map<String, Object> attributes() {
        Map<String, Object> attributes = new HashMap<>(subscription.asChannelAttributes());
        attributes.put("lazy-client", String.valueOf(!subscription.isOn()));
        // Half, so that only compressed records or several brokers fill a poll's budget.
        attributes.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, String.valueOf(bytesPerPoll / 2));
        return attributes;
    }

    @Override
    public Map<String, Object> customize(String channel, Config channelConfig, Map<String, Object> client) {
        if (isListener(channel)) {
            client.put(ConsumerConfig.CLIENT_ID_CONFIG, "sluice-" + channel.replace('$', '-'));
            client.put(ConsumerConfig.GROUP_ID_CONFIG, group);
            fitSession(client);
            new PollBudget(bytesPerPoll).installIn(client);
            client.compute(
                    ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
                    (key, theirs) -> Joiner.on(',')
                            .skipNulls()
                            .join(PollBudget.Trimmer.class.getName(), theirs, Bundler.class.getName()));
        } else if (channel.equals(OwnChannels.DEAD_LETTERS)) {
            client.remove(ProducerConfig.RETRIES_CONFIG);
        }
        return client;
    }

    /** The service starts without a cluster too, and the channel's own timeout suits all but the strictest. */
    private void fitSession(Map<String, Object> client) {
        try {
            if (subscription.isOn()) {
                limits.fitGroupMember(client);
            }
        } catch (Problem unavailable) {
            LOG.debug("The brokers' limits are not known", unavailable);
        }
    }

    static boolean isListener(String channel) {
        return OwnChannels.isListener(channel);
    }
}
