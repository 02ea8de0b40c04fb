package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.runtime.Restores.RestoreProgress;
import dev.sluice.pipelines.runtime.Status.State;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.InvalidStateStoreException;

/** One {@link KafkaStreams}, from its start to its close, with its state and meters. It replaces threads that fail. */
public final class StreamsApplication {
    private final KafkaStreams streams;
    private final ThreadReplacement replacement;
    private final Restores restores = new Restores();
    private final StreamsMeters meters;
    private volatile boolean hasRun;

    StreamsApplication(
            String name,
            KafkaStreams streams,
            ThreadReplacement replacement,
            MeterRegistry registry,
            KafkaStreams.StateListener listener) {
        this.streams = streams;
        this.replacement = replacement;
        meters = new StreamsMeters(name, registry);
        streams.setUncaughtExceptionHandler(replacement);
        streams.setGlobalStateRestoreListener(restores);
        streams.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.RUNNING) {
                hasRun = true;
                restores.clear();
                meters.outdate();
            }
            listener.onChange(now, before);
        });
    }

    KafkaStreams streams() {
        return streams;
    }

    /** For its owner to call now and then, since threads and tasks come and go. */
    void updateMeters() {
        meters.update(streams);
    }

    boolean isRecovering() {
        return replacement.isPausing();
    }

    Status status() {
        KafkaStreams.State state = streams.state();
        if (state == KafkaStreams.State.ERROR || state == KafkaStreams.State.PENDING_ERROR) {
            return new Status(State.FAILED, replacement.lastFailure());
        }
        if (replacement.isPausing()) {
            return new Status(State.RECOVERING, replacement.lastFailure());
        }
        if (state == KafkaStreams.State.RUNNING) {
            return new Status(State.RUNNING, null);
        }
        if (restores.progress().isPresent()) {
            return new Status(State.RESTORING, null);
        }
        return hasRun ? new Status(State.REBALANCING, null) : new Status(State.STARTING, "Waiting for tasks");
    }

    public Optional<RestoreProgress> restore() {
        return restores.progress();
    }

    /** Every replica with its partitions, as of the last rebalance. */
    public Collection<StreamsMetadata> replicas() {
        try {
            return streams.metadataForAllStreamsClients();
        } catch (IllegalStateException | InvalidStateStoreException notRunning) {
            return List.of();
        }
    }

    /** False if it takes longer, and goes on. Without leaving the group, the next start would wait for its sessions to end. */
    boolean close(Duration timeout) {
        replacement.stop();
        meters.close();
        return streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(timeout));
    }
}
