package dev.sluice.access;

import dev.sluice.cluster.InternalNames;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** Tells resources who is calling. */
@Singleton
public class Access {
    private static final String CALLER = Caller.class.getName();

    private final Exposure exposure;
    private final Caller anyone;

    Access(Exposure exposure, InternalNames internalNames) {
        this.exposure = exposure;
        this.anyone = new Caller("anonymous", Grants.ALL, internalNames);
    }

    /** Does not block. */
    public Caller callerOf(RoutingContext request) {
        if (exposure.mode() == AccessConfig.Mode.NONE) {
            return anyone;
        }
        Caller caller = request.get(CALLER);
        if (caller == null) {
            throw exposure.credentialsMissing();
        }
        return caller;
    }

    static void admit(RoutingContext request, Caller caller) {
        request.put(CALLER, caller);
    }
}
