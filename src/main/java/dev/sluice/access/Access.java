package dev.sluice.access;

import dev.sluice.cluster.InternalNames;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** Tells resources who is calling. */
@Singleton
public class Access {
    private final Caller anyone;

    Access(InternalNames internalNames) {
        this.anyone = new Caller("anonymous", (permission, topic) -> true, internalNames);
    }

    /** Does not block. */
    public Caller callerOf(RoutingContext request) {
        return anyone;
    }
}
