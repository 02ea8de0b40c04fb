package dev.sluice.listener;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.EssentialThreads;
import dev.sluice.position.Positions;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.mutiny.Multi;
import io.smallrye.reactive.messaging.kafka.KafkaConnectorIncomingConfiguration;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import io.smallrye.reactive.messaging.kafka.commit.KafkaCommitHandler;
import io.vertx.mutiny.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import org.jboss.logging.Logger;

/** The channel's commit strategy: it makes a {@link Member} for each consumer, and stops them all at shutdown. */
@Singleton
@Identifier(Members.STRATEGY)
class Members implements KafkaCommitHandler.Factory {
    static final String STRATEGY = "delivered";
    private static final Logger LOG = Logger.getLogger(Members.class);
    private static final Duration COMMIT_INTERVAL = Duration.ofMillis(500);
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private final ListenerConfig config;
    private final Subscription subscription;
    private final Positions positions;
    private final EssentialThreads essential;
    private final List<Runnable> watches = new CopyOnWriteArrayList<>();
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final CountDownLatch stopping = new CountDownLatch(1);

    Members(ListenerConfig config, Subscription subscription, Positions positions, EssentialThreads essential) {
        this.positions = positions;
        this.essential = essential;
        this.config = config;
        this.subscription = subscription;
    }

    @Override
    public KafkaCommitHandler create(
            KafkaConnectorIncomingConfiguration channel,
            Vertx vertx,
            KafkaConsumer<?, ?> consumer,
            BiConsumer<Throwable, Boolean> reportFailure) {
        Member member = new Member(consumer, config.timeout().plus(MARGIN), positions);
        PollBudget.of(consumer.configuration()).belongTo(member);
        if (subscription.isOn()) {
            members.add(member);
            // After a failure the connector closes the consumer for good, which ends this thread.
            vertx.setTimer(
                    COMMIT_INTERVAL.toMillis(),
                    timer -> consumer.runOnPollingThread(client -> {
                                watches.add(essential.watch(Thread.currentThread()));
                            })
                            .subscribe()
                            .with(unused -> {}, closed -> LOG.debug("The listener has closed", closed)));
            vertx.setPeriodic(COMMIT_INTERVAL.toMillis(), timer -> {
                if (isStopping()) {
                    vertx.cancelTimer(timer);
                } else {
                    member.commit();
                }
            });
        }
        return member;
    }

    List<Member> all() {
        return members;
    }

    int partitions() {
        return members.stream().mapToInt(Member::partitions).sum();
    }

    long missed() {
        return members.stream().mapToLong(Member::missed).sum();
    }

    boolean isStopping() {
        return stopping.getCount() == 0;
    }

    /** Sleeps for the time, or until shutdown begins. */
    boolean stopsWithin(Duration time) {
        return Uninterruptibles.awaitUninterruptibly(stopping, time);
    }

    /** Runs before the connector closes its consumers, and the producer of dead letters. */
    void stop(@Observes ShutdownEvent event) {
        stopping.countDown();
        watches.forEach(Runnable::run);
        try {
            Multi.createFrom()
                    .iterable(members)
                    .flatMap(member -> member.stop(config.stopTimeout()).toMulti())
                    .collect()
                    .asList()
                    .await()
                    .atMost(config.stopTimeout()
                            .plus(Member.LAST_COMMIT_TIMEOUT)
                            .plus(MARGIN));
        } catch (io.smallrye.mutiny.TimeoutException late) {
            LOG.warn("The listener did not stop in time, so its last records will be delivered again");
        }
    }
}
