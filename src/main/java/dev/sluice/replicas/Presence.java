package dev.sluice.replicas;

import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.EssentialThreads;
import dev.sluice.cluster.InternalNames;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/**
 * Keeps this replica in a group whose members are the living replicas: Kafka drops one that stops or falls silent.
 * Start-up does not wait for this, so it needs no broker.
 */
@Singleton
class Presence {
    static final String GROUP = "replicas";

    private final ClientSettings clients;
    private final BrokerLimits limits;
    private final EssentialThreads essential;
    private final String group;
    private volatile Runnable leave = () -> {};

    Presence(ClientSettings clients, BrokerLimits limits, InternalNames names, EssentialThreads essential) {
        this.essential = essential;
        this.clients = clients;
        this.limits = limits;
        this.group = names.of(GROUP);
    }

    void announce(Announcement announcement) {
        GroupPresence member = new GroupPresence(group, announcement.clientId(), clients, limits);
        Runnable unwatch = essential.watch(member.start());
        leave = () -> {
            unwatch.run();
            member.close();
        };
    }

    void stop(@Observes ShutdownEvent event) {
        leave.run();
    }
}
