package dev.sluice.replicas;

import io.quarkus.arc.Unremovable;
import io.smallrye.config.ConfigMapping;
import java.util.Optional;

@Unremovable
@ConfigMapping(prefix = "sluice")
interface ReplicaConfig {
    /** The {@code host:port} at which other replicas reach this one. By default, the bound address. */
    Optional<String> advertisedAddress();
}
