package dev.sluice.position;

import dev.sluice.testing.Kafka;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Uuid;

/** For guards outside the service. It asks a real cluster, and remembers no topic. */
public class DirectPositions extends Positions {
    public DirectPositions(Kafka kafka) {
        super(kafka.admin(), null, new SimpleMeterRegistry());
    }

    @Override
    CompletableFuture<Optional<Uuid>> recentId(String topic) {
        return CompletableFuture.completedFuture(Optional.empty());
    }
}
