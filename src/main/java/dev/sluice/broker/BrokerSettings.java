package dev.sluice.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;

/**
 * How to run one local broker. Starting the same settings again gives the same broker, with its address and data.
 *
 * @param jars the directory of the broker's jars
 * @param directory where its data and its log go
 * @param address the {@code host:port} for clients
 * @param fullJit false starts sooner, true runs faster once warm
 * @param properties Kafka's broker configuration
 */
public record BrokerSettings(
        Path jars, Path directory, String address, boolean fullJit, Map<String, String> properties) {

    /** A cluster of one node, on loopback and free ports. */
    public static BrokerSettings singleNode(Path jars, Path directory, boolean fullJit) {
        return singleNode(jars, directory, fullJit, freeAddresses(2));
    }

    /** The addresses are the one for clients, and the controller's. */
    public static BrokerSettings singleNode(Path jars, Path directory, boolean fullJit, List<String> addresses) {
        Map<String, String> properties = new TreeMap<>();
        properties.put("cluster.id", Uuid.randomUuid().toString());
        properties.put("node.id", "1");
        properties.put("process.roles", "broker,controller");
        properties.put("listeners", "PLAINTEXT://" + addresses.get(0) + ",CONTROLLER://" + addresses.get(1));
        properties.put("controller.listener.names", "CONTROLLER");
        properties.put("controller.quorum.voters", "1@" + addresses.get(1));
        properties.put("log.dirs", directory.toAbsolutePath().resolve("data").toString());
        properties.put("auto.create.topics.enable", "false");
        // Kafka's seven days would also delete, within minutes, any record that was written with an older timestamp.
        properties.put("log.retention.ms", "-1");
        properties.put("offsets.retention.minutes", String.valueOf(Integer.MAX_VALUE));
        properties.put("group.initial.rebalance.delay.ms", "0");
        // Kafka's 5 ms, meant to gather many groups' commits, would be most of a small poll's time.
        properties.put("group.coordinator.append.linger.ms", "0");
        properties.put("offsets.topic.replication.factor", "1");
        properties.put("offsets.topic.num.partitions", "2");
        properties.put("transaction.state.log.replication.factor", "1");
        properties.put("transaction.state.log.min.isr", "1");
        properties.put("transaction.state.log.num.partitions", "2");
        properties.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
        properties.put("log.cleaner.dedupe.buffer.size", String.valueOf(32 << 20));
        return new BrokerSettings(jars, directory, addresses.get(0), fullJit, properties);
    }

    public BrokerSettings with(Map<String, String> overrides) {
        Map<String, String> merged = new TreeMap<>(properties);
        merged.putAll(overrides);
        return new BrokerSettings(jars, directory, address, fullJit, merged);
    }

    /** Distinct loopback addresses on which nothing listens now. */
    public static List<String> freeAddresses(int count) {
        if (count == 0) {
            return new ArrayList<>();
        }
        try (ServerSocket held = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            List<String> addresses = freeAddresses(count - 1);
            addresses.add("127.0.0.1:" + held.getLocalPort());
            return addresses;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
