package dev.sluice.pipelines.definition;

import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline that this replica knows of, whether or not it can run.
 *
 * @param pipeline null if the settings are wrong
 * @param revision of its stored definition; 0 for configured settings that are not stored yet, or cannot be
 * @param fault why it cannot run
 */
public record Registration(
        PipelineSettings settings,
        @Nullable Pipeline pipeline,
        long revision,
        @Nullable String fault) {
    public String name() {
        return settings.name();
    }

    /** Unless it is at fault or paused. */
    public Optional<Pipeline> active() {
        return Optional.ofNullable(pipeline).filter(found -> fault == null && found.enabled());
    }

    /** Unless it is at fault. Its generation is settled. */
    public Optional<Pipeline> stored() {
        return Optional.ofNullable(pipeline).filter(found -> fault == null && revision > 0);
    }

    public boolean isReadableBy(Caller caller) {
        return settings.topics().stream().allMatch(topic -> caller.may(Permission.READ, topic));
    }

    public void requireReadableBy(Caller caller) {
        settings.topics().forEach(topic -> caller.require(Permission.READ, topic));
    }

    Registration failing(String reason) {
        return new Registration(settings, pipeline, revision, reason);
    }
}
