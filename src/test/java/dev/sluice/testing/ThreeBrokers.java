package dev.sluice.testing;

import static org.awaitility.Awaitility.await;

import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.Uuid;

/**
 * A cluster of three nodes with Kafka's own defaults. So a topic has one copy unless it asks for more, and is created by
 * whoever names it.
 */
public final class ThreeBrokers implements AutoCloseable {
    private static final int NODES = 3;

    private final List<BrokerSettings> settings = new ArrayList<>();
    private final Map<Integer, LocalBroker> running = new ConcurrentHashMap<>();

    public ThreeBrokers() {
        this(Map.of());
    }

    public ThreeBrokers(Map<String, String> overrides) {
        List<String> addresses = BrokerSettings.freeAddresses(2 * NODES);
        String voters = IntStream.range(0, NODES)
                .mapToObj(node -> node + "@" + addresses.get(NODES + node))
                .collect(Collectors.joining(","));
        String clusterId = Uuid.randomUuid().toString();
        for (int node = 0; node < NODES; node++) {
            Path directory = Scratch.directory("broker");
            Map<String, String> properties = Map.of(
                    "cluster.id",
                    clusterId,
                    "node.id",
                    String.valueOf(node),
                    "process.roles",
                    "broker,controller",
                    "listeners",
                    "PLAINTEXT://" + addresses.get(node) + ",CONTROLLER://" + addresses.get(NODES + node),
                    "controller.listener.names",
                    "CONTROLLER",
                    "controller.quorum.voters",
                    voters,
                    "log.dirs",
                    directory.toAbsolutePath().resolve("data").toString());
            settings.add(new BrokerSettings(Brokers.JARS, directory, addresses.get(node), false, properties)
                    .with(overrides));
        }
        restore();
    }

    public String addresses() {
        return settings.stream().map(BrokerSettings::address).collect(Collectors.joining(","));
    }

    public void kill(int node) {
        running.remove(node).kill();
    }

    /** Shuts the node down cleanly. */
    public void stop(int node) {
        running.remove(node).close();
    }

    /** {@code SIGSTOP}: its connections stay open, and nothing answers. */
    public void pause(int node) {
        Programs.signal("STOP", running.get(node).pid());
    }

    public void resume(int node) {
        Programs.signal("CONT", running.get(node).pid());
    }

    /** Starts the nodes that are down, together as they need a quorum, and waits until every copy is in sync. */
    public void restore() {
        IntStream.range(0, NODES)
                .filter(node -> !running.containsKey(node))
                .mapToObj(node -> CompletableFuture.runAsync(
                        () -> running.put(node, LocalBroker.start(settings.get(node))),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", addresses()))) {
            await().atMost(Duration.ofMinutes(2))
                    .ignoreExceptions()
                    .until(() -> admin.describeCluster().nodes().get().size() == NODES
                            && admin
                                    .describeTopics(admin.listTopics(new ListTopicsOptions().listInternal(true))
                                            .names()
                                            .get())
                                    .allTopicNames()
                                    .get()
                                    .values()
                                    .stream()
                                    .flatMap(topic -> topic.partitions().stream())
                                    .allMatch(partition -> partition.leader() != null
                                            && partition.isr().size()
                                                    == partition.replicas().size()));
        }
    }

    @Override
    public void close() {
        running.values().forEach(LocalBroker::kill);
    }
}
