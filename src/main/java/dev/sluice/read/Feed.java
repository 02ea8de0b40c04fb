package dev.sluice.read;

import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.common.errors.InterruptException;
import org.jboss.logging.Logger;

/**
 * Tells live tails and waiting reads of new records, so that any number of them cost one consumer and one thread. A
 * follower that falls behind reads for itself, and holds nobody up.
 */
@Startup
@Singleton
class Feed {
    private static final Logger LOG = Logger.getLogger(Feed.class);

    private final ClientSettings clients;
    private final TopicDirectory topics;
    private final int limit;
    private final Set<Follower> followers = ConcurrentHashMap.newKeySet();
    private final BlockingQueue<java.util.function.Consumer<FeedLoop>> changes = new LinkedBlockingQueue<>();
    private final Thread thread = new Thread(this::run, "sluice-feed");

    Feed(ClientSettings clients, TopicDirectory topics, ReadConfig config, MeterRegistry meters) {
        this.clients = clients;
        this.topics = topics;
        this.limit = config.maxTails();
        meters.gauge("sluice.reads.tails", followers, Set::size);
        thread.setDaemon(true);
    }

    synchronized void follow(String topic, Follower follower) {
        if (followers.size() >= limit) {
            throw new Problem(
                    ErrorCode.OVERLOADED,
                    "There are " + limit + " live tails and waiting reads already (sluice.reads.max-tails)");
        }
        if (thread.getState() == Thread.State.NEW) {
            thread.setContextClassLoader(Feed.class.getClassLoader());
            thread.start();
        }
        followers.add(follower);
        changes.add(loop -> loop.topic(topic).add(follower));
    }

    synchronized void leave(String topic, Follower follower) {
        if (followers.remove(follower)) {
            changes.add(loop -> loop.topic(topic).remove(follower));
        }
    }

    int followers() {
        return followers.size();
    }

    private void run() {
        try (FeedLoop loop = new FeedLoop(clients, topics)) {
            while (true) {
                turn(loop);
            }
        } catch (InterruptedException | InterruptException stopping) {
            LOG.debug("The feed has stopped");
        }
    }

    private void turn(FeedLoop loop) throws InterruptedException {
        try {
            for (var change = loop.isIdle() ? changes.take() : changes.poll();
                    change != null;
                    change = changes.poll()) {
                change.accept(loop);
            }
            loop.turn();
        } catch (RuntimeException fault) {
            LOG.error("The feed of live tails failed, and goes on", fault);
            followers.forEach(Follower::lostTrack);
            Thread.sleep(1_000);
        }
    }

    /** A graceful stop waits for open requests, and a tail never ends by itself. */
    void release(@Observes ShutdownDelayInitiatedEvent event) {
        followers.forEach(Follower::release);
    }

    void stop(@Observes ShutdownEvent event) {
        followers.forEach(Follower::release);
        thread.interrupt();
    }
}
