package dev.sluice.legacy;

import static dev.sluice.legacy.OldKey.gone;
import static dev.sluice.legacy.OldKey.renamed;
import static dev.sluice.legacy.OldKey.respelt;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;

/** What changed for the ZooKeeper consumer of Kafka 0.8, and for the unfinished Java consumer of 0.8.2. */
final class OldConsumerKeys {
    private static final String SERIALIZATION = "org.apache.kafka.common.serialization.";
    static final String BYTES = SERIALIZATION + "ByteArrayDeserializer";
    static final String NO_ZOOKEEPER = "Clients no longer talk to ZooKeeper.";
    private static final String REBALANCES =
            "A broker runs each rebalance, and waits up to max.poll.interval.ms for a member.";
    private static final String OFFSETS = "Offsets are always kept in Kafka. Those in ZooKeeper are not read, so such"
            + " a group starts at auto.offset.reset unless you set its offsets first.";
    private static final String DECODERS = "0.8 itself took its Decoder in code. One of your own must be rewritten as"
            + " a Deserializer; until then, ByteArrayDeserializer gives the bytes that it needs.";

    static final List<OldKey> ALL = List.of(
            gone(
                    "zookeeper.connect",
                    NO_ZOOKEEPER + " Set bootstrap.servers to the addresses of brokers, not to these. " + OFFSETS),
            gone(
                    "zookeeper.session.timeout.ms",
                    NO_ZOOKEEPER + " The brokers notice a dead member after session.timeout.ms."),
            gone(
                    "zookeeper.connection.timeout.ms",
                    NO_ZOOKEEPER + " socket.connection.setup.timeout.ms limits connecting to a broker."),
            gone("zookeeper.sync.time.ms", NO_ZOOKEEPER),
            gone(
                    "consumer.id",
                    "A broker gives each member its id. client.id names a consumer in logs, and group.instance.id"
                            + " keeps its partitions over a restart."),
            gone("consumer.timeout.ms", "Pass the time to wait to poll()."),
            renamed("socket.timeout.ms", "request.timeout.ms", ""),
            renamed("socket.receive.buffer.bytes", "receive.buffer.bytes", ""),
            renamed(
                    "fetch.message.max.bytes",
                    "max.partition.fetch.bytes",
                    "A larger record no longer stalls the consumer."),
            renamed("fetch.wait.max.ms", "fetch.max.wait.ms", ""),
            gone("num.consumer.fetchers", "A consumer fetches from all brokers at once; for more, run more consumers."),
            gone("queued.max.message.chunks", "fetch.max.bytes and max.poll.records limit what a consumer holds."),
            renamed("auto.commit.enable", "enable.auto.commit", "Commits now happen inside poll() and close()."),
            respelt(
                    "auto.offset.reset",
                    "auto.offset.reset",
                    Map.of("smallest", "earliest", "largest", "latest"),
                    "smallest and largest are now earliest and latest."),
            respelt(
                    "partition.assignment.strategy",
                    "partition.assignment.strategy",
                    Map.of("range", RangeAssignor.class.getName(), "roundrobin", RoundRobinAssignor.class.getName()),
                    "It now names a class."),
            gone("rebalance.max.retries", REBALANCES),
            gone("rebalance.backoff.ms", REBALANCES),
            renamed(
                    "refresh.leader.backoff.ms",
                    "retry.backoff.ms",
                    "It now applies to every request that is retried."),
            gone("offsets.storage", OFFSETS),
            gone("dual.commit.enabled", OFFSETS),
            gone("offsets.channel.backoff.ms", "Commits are retried after retry.backoff.ms, as other requests are."),
            gone("offsets.channel.socket.timeout.ms", "request.timeout.ms applies to commits too."),
            gone("offsets.commit.max.retries", "commitSync() retries until default.api.timeout.ms."),
            renamed("serializer.encoding", "deserializer.encoding", ""),
            // Kafka never read these two, but many files of the time hold them.
            new OldKey("deserializer.class", "value.deserializer", OldConsumerKeys::deserializer, DECODERS),
            new OldKey("key.deserializer.class", "key.deserializer", OldConsumerKeys::deserializer, DECODERS),
            gone("metadata.fetch.timeout.ms", "default.api.timeout.ms limits the calls that wait for metadata."),
            gone("total.memory.bytes", "fetch.max.bytes limits what is fetched from each broker."),
            renamed("fetch.buffer.bytes", "max.partition.fetch.bytes", ""));

    private OldConsumerKeys() {}

    private static String deserializer(String decoder) {
        if (Ascii.equalsIgnoreCase(decoder, "kafka.serializer.StringDecoder")) {
            return SERIALIZATION + "StringDeserializer";
        }
        return decoder.startsWith(SERIALIZATION) ? decoder : BYTES;
    }
}
