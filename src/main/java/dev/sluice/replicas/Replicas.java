package dev.sluice.replicas;

import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.apache.kafka.streams.state.HostInfo;

/** Who this process is among the replicas of its application id. Usable from the first moment of start-up. */
@Singleton
public class Replicas {
    /** Marks a call from another replica. It grants nothing: it only keeps the call from being passed on again. */
    static final String FORWARDED_BY = "Sluice-Forwarded-By";

    private final String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong());

    /** New at every start, so nothing meant for an earlier process reaches this one. */
    public String id() {
        return id;
    }

    /**
     * The value for Kafka Streams' {@code application.server}. Streams starts before the HTTP server has a port, so this
     * names the replica, and {@link ReplicaClient} looks its address up.
     */
    public String streamsEndpoint() {
        return id + ":0";
    }

    public boolean isSelf(HostInfo streamsEndpoint) {
        return streamsEndpoint.host().equals(id);
    }

    /** Whether another replica passed this request on, in which case it is answered here. */
    public static boolean isForwarded(RoutingContext request) {
        return request.request().headers().contains(FORWARDED_BY);
    }
}
