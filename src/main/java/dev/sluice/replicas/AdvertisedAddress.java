package dev.sluice.replicas;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.HttpServer;
import io.quarkus.vertx.http.HttpServerStart;
import io.quarkus.vertx.http.HttpsServerStart;
import io.vertx.core.http.HttpServerOptions;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;

/** Announces, once the server listens, the address at which other replicas reach it: the HTTPS one, if there is one. */
@Startup
@Singleton
class AdvertisedAddress {
    private final Optional<HostAndPort> configured;
    private final ReplicaTls tls;
    private final HttpServer server;
    private final Replicas replicas;
    private final Presence presence;

    AdvertisedAddress(ReplicaConfig config, ReplicaTls tls, HttpServer server, Replicas replicas, Presence presence) {
        this.replicas = replicas;
        this.presence = presence;
        this.configured = config.advertisedAddress().map(AdvertisedAddress::parse);
        this.tls = tls;
        this.server = server;
    }

    void listeningPlainly(@ObservesAsync HttpServerStart start) throws UnknownHostException {
        if (!tls.servesHttps()) {
            announce("http", start.options(), server.getPort());
        }
    }

    void listeningSecurely(@ObservesAsync HttpsServerStart start) throws UnknownHostException {
        announce("https", start.options(), server.getSecurePort());
    }

    private void announce(String scheme, HttpServerOptions bound, int port) throws UnknownHostException {
        HostAndPort place = configured.isPresent()
                ? configured.get()
                : HostAndPort.fromParts(reachable(bound.getHost()), port > 0 ? port : bound.getPort());
        presence.announce(new Announcement(replicas.id(), URI.create(scheme + "://" + place)));
    }

    /** A wildcard is no address to call. */
    private static String reachable(String boundHost) throws UnknownHostException {
        return InetAddress.getByName(boundHost).isAnyLocalAddress()
                ? InetAddresses.toAddrString(InetAddress.getLocalHost())
                : boundHost;
    }

    static HostAndPort parse(String text) {
        String refusal = "sluice.advertised-address must be host:port, not " + Problem.quote(text);
        try {
            HostAndPort place = HostAndPort.fromString(text.strip());
            URI asUrl = URI.create("http://" + place);
            if (place.getPortOrDefault(0) > 0 && place.toString().equals(asUrl.getHost() + ":" + asUrl.getPort())) {
                return place;
            }
        } catch (IllegalArgumentException malformed) {
            throw new ConfigurationException(refusal, malformed);
        }
        throw new ConfigurationException(refusal);
    }
}
