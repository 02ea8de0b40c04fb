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

    private final Instance<Topology> bean;
    private final CustomApplications applications;
    private final Supplier<Topology> topology;
    private final Supplier<StreamsApplication> application;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private volatile boolean exists;
    private volatile @Nullable StreamsApplication created;
    private volatile @Nullable Status beforeStart = new Status(State.STARTING, "Checking topics");

    CustomPipeline(Instance<Topology> bean, CustomApplications applications) {
        this.bean = bean;
        this.applications = applications;
        topology = Suppliers.memoize(bean::get);
        application = Suppliers.memoize(() -> created = applications.create(topology.get()));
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
            exists = bean.isAmbiguous() || !(topology.get() instanceof Overview);
            if (!exists) {
                return;
            }
            names.reserveGroups(group()::equals);
            StreamsApplication own = application.get();
            Thread runner = new Thread(() -> run(own), "sluice-pipeline-" + Pipeline.CUSTOM);
            runner.setDaemon(true);
            runner.start();
        } catch (RuntimeException fault) {
            fail(fault);
        }
    }

    private void run(StreamsApplication own) {
        try {
            Supplier<Set<String>> missingTopics = applications.missingTopicsOf(topology.get());
            for (Set<String> missing; !(missing = missingTopics.get()).isEmpty(); ) {
                beforeStart = new Status(State.STARTING, "Waiting for the topics " + missing);
                if (Uninterruptibles.awaitUninterruptibly(stopping, TICK)) {
                    return;
                }
            }
            own.streams().start();
            beforeStart = null;
            while (!Uninterruptibles.awaitUninterruptibly(stopping, TICK)) {
                own.updateMeters();
            }
        } catch (RuntimeException fault) {
            if (stopping.getCount() > 0) {
                fail(fault);
            }
        }
    }

    private void fail(RuntimeException fault) {
        exists = true;
        beforeStart = new Status(State.FAILED, Throwables.getRootCause(fault).toString());
        LOG.errorf(fault, "The %s cannot run", Pipeline.subject(Pipeline.CUSTOM));
    }

    void stop(Duration timeout) {
        stopping.countDown();
        application().ifPresent(own -> own.close(timeout));
    }

    public boolean exists() {
        return exists;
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
