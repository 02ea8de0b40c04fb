package dev.sluice.read;

import dev.sluice.cluster.EssentialThreads;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.memory.Budget;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
    private static final long RESTART_MILLIS = 1_000;
    /** A follower keeps about three cursors. */
    private static final int FOLLOWER_BYTES_A_PARTITION = 3 * Long.BYTES;

    private final Supplier<FeedLoop> loops;
    private final ReadMemory memory;
    private final EssentialThreads essential;
    private final int limit;
    private final Map<Follower, Following> followers = new ConcurrentHashMap<>();
    private final BlockingQueue<Consumer<FeedLoop>> changes = new LinkedBlockingQueue<>();
    private final Thread thread = new Thread(this::run, "sluice-feed");
    private final Budget.Share cursors;
    private Runnable unwatch = () -> {};
    private volatile boolean draining;

    private record Following(String topic, long bytes) {}

    Feed(
            ReadConsumers consumers,
            TopicDirectory topics,
            LogEnds logEnds,
            ReadMemory memory,
            EssentialThreads essential,
            ReadConfig config,
            MeterRegistry meters) {
        this.loops = () -> new FeedLoop(consumers, topics, logEnds, memory);
        this.memory = memory;
        this.essential = essential;
        this.limit = config.maxTails();
        this.cursors = memory.share("followers' cursors");
        meters.gauge("sluice.reads.tails", followers, Map::size);
        thread.setDaemon(true);
    }

    synchronized void follow(String topic, int partitions, Follower follower) {
        long bytes = (long) partitions * FOLLOWER_BYTES_A_PARTITION;
        if (followers.size() >= limit) {
            throw tooMany("sluice.reads.max-tails");
        }
        if (cursors.size() + bytes > memory.capacity() / 8) {
            throw tooMany("their cursors fill an eighth of sluice.reads.unsent-memory");
        }
        if (thread.getState() == Thread.State.NEW) {
            thread.setContextClassLoader(Feed.class.getClassLoader());
            thread.start();
            unwatch = essential.watch(thread);
        }
        cursors.overdrawTo(cursors.size() + bytes);
        followers.put(follower, new Following(topic, bytes));
        changes.add(loop -> loop.topic(topic).add(follower));
    }

    private Problem tooMany(String cause) {
        return new Problem(
                ErrorCode.OVERLOADED,
                "There are " + followers.size() + " live tails and waiting reads already (" + cause + ")");
    }

    synchronized void leave(Follower follower) {
        Following left = followers.remove(follower);
        if (left != null) {
            cursors.shrinkTo(cursors.size() - left.bytes());
            changes.add(loop -> loop.topic(left.topic()).remove(follower));
        }
    }

    int followers() {
        return followers.size();
    }

    /** Whether the service is stopping, and wants no new tail. */
    boolean isDraining() {
        return draining;
    }

    private void run() {
        try {
            while (true) {
                runUntilFailure();
                // Until the feed is back, this has its followers look for themselves.
                followers.keySet().forEach(Follower::lostTrack);
                Thread.sleep(RESTART_MILLIS);
            }
        } catch (InterruptedException | InterruptException stopping) {
            LOG.debug("The feed has stopped");
        }
    }

    private void runUntilFailure() throws InterruptedException {
        requeueFollowers();
        try (FeedLoop loop = loops.get()) {
            while (true) {
                for (var change = loop.isIdle() ? changes.take() : changes.poll();
                        change != null;
                        change = changes.poll()) {
                    change.accept(loop);
                }
                loop.turn();
            }
        } catch (InterruptException stopping) {
            throw stopping;
        } catch (RuntimeException | Error fault) {
            LOG.error("The feed of live tails failed, and starts again", fault);
        }
    }

    private synchronized void requeueFollowers() {
        changes.clear();
        followers.forEach((follower, following) ->
                changes.add(loop -> loop.topic(following.topic()).add(follower)));
    }

    /** A graceful stop waits for open requests, and a tail never ends by itself. */
    void release(@Observes ShutdownDelayInitiatedEvent event) {
        draining = true;
        followers.keySet().forEach(Follower::release);
    }

    void stop(@Observes ShutdownEvent event) {
        followers.keySet().forEach(Follower::release);
        synchronized (this) {
            unwatch.run();
        }
        thread.interrupt();
    }
}
