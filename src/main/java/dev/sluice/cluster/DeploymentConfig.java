package dev.sluice.cluster;

import io.quarkus.arc.Unremovable;
import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;

/** What identifies this deployment, and where it keeps local data. */
@Unremovable
@ConfigMapping(prefix = "sluice")
public interface DeploymentConfig {
    /** Shared by the replicas of one deployment; the prefix of its own topics and groups. */
    String applicationId();

    Path stateDir();
}
