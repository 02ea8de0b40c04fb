package dev.sluice.pipelines.runtime;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.InternalNames;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.runtime.Status.State;
import dev.sluice.pipelines.topology.Overview;
import dev.sluice.pipelines.topology.TopologyTopics;
import io.quarkus.arc.Unremovable;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyDescription;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs the developer's own {@code Topology} bean as a pipeline, if there is one. It stands in for the extension's producer,
 * which lets a fault stop the service's start, and closes Streams without a time limit.
 */
@Singleton
public class CustomPipeline {
    private static final Logger LOG = Logger.getLogger(CustomPipeline.class);
    private static final Duration TICK = Duration.ofSeconds(1);

    private final CustomApplications applications;
    private final Supplier<Topology> topology;
    private final Supplier<StreamsApplication> application;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread runner = new Thread(this::run, "sluice-pipeline-" + Pipeline.CUSTOM);
    private volatile Duration closeTimeout = Duration.ZERO;
    private volatile boolean exists;
    private volatile @Nullable StreamsApplication created;
    private volatile @Nullable Status beforeStart = new Status(State.STARTING, "Checking topics");

    CustomPipeline(Instance<Topology> bean, CustomApplications applications) {
        this.applications = applications;
        topology = Suppliers.memoize(bean::get);
        application = Suppliers.memoize(() -> applications.create(topology.get()));
    }

    @Produces
    @Singleton
    @Unremovable
    KafkaStreams streams() {
        if (topology.get() instanceof Overview) {
            throw new IllegalStateException("KafkaStreams can be injected only where a Topology bean is produced");
        }
        return application.get().streams();
    }

    void start(@Observes StartupEvent event, InternalNames names) {
        try {
            exists = !(topology.get() instanceof Overview);
            if (!exists) {
                return;
            }
            names.reserveGroups(group()::equals);
            created = application.get();
            runner.setDaemon(true);
            runner.start();
        } catch (RuntimeException fault) {
            fail(fault);
        }
    }

    private void run() {
        StreamsApplication own = application.get();
        try {
            if (awaitTopics()) {
                // From here on Streams tells the state, since the start itself restores the global stores.
                beforeStart = null;
                own.streams().start();
                while (!Uninterruptibles.awaitUninterruptibly(stopping, TICK)) {
                    own.updateMeters();
                }
            }
        } catch (RuntimeException fault) {
            fail(fault);
            Uninterruptibles.awaitUninterruptibly(stopping);
        }
        own.close(closeTimeout);
    }

    /** False if the service stops first. */
    private boolean awaitTopics() {
        Supplier<Set<String>> missingTopics = applications.missingTopicsOf(topology.get());
        for (Set<String> missing = missingTopics.get(); !missing.isEmpty(); missing = missingTopics.get()) {
            beforeStart = new Status(State.STARTING, "Waiting for the topics " + missing);
            if (Uninterruptibles.awaitUninterruptibly(stopping, TICK)) {
                return false;
            }
        }
        return stopping.getCount() > 0;
    }

    private void fail(RuntimeException fault) {
        exists = true;
        beforeStart = new Status(State.FAILED, Throwables.getRootCause(fault).toString());
        LOG.errorf(fault, "The %s cannot run", Pipeline.subject(Pipeline.CUSTOM));
    }

    /** The runner does the closing, because a close waits without limit for a start that is still under way. */
    void stop(Duration timeout) {
        closeTimeout = timeout;
        stopping.countDown();
        Uninterruptibles.joinUninterruptibly(runner, timeout.plus(TICK));
    }

    public boolean exists() {
        return exists;
    }

    public boolean isNamed(String name) {
        return exists && name.equals(Pipeline.CUSTOM);
    }

    public String group() {
        return applications.applicationId();
    }

    public Status status() {
        return Optional.ofNullable(beforeStart)
                .orElseGet(() -> application.get().status());
    }

    /** Empty if it could not be made, like the next two. */
    public Optional<StreamsApplication> application() {
        return Optional.ofNullable(created);
    }

    public Optional<TopologyTopics> topics() {
        return describe().map(description -> TopologyTopics.of(description, group()));
    }

    public Optional<TopologyDescription> describe() {
        return application().map(own -> topology.get().describe());
    }
}
