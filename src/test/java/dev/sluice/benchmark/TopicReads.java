package dev.sluice.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A new topic of records, and every way of consuming it from its start. */
final class TopicReads implements AutoCloseable {
    private static final String JSON = "application/json";
    private static final String V2 = "application/vnd.kafka.v2+json";
    static final int PAGE = 10_000;

    private final Bench bench;
    private final String topic;
    private final int records;

    /** Of the usual value. */
    TopicReads(Bench bench, int records) {
        this(bench, Kafka.uniqueName("read"), records, List.of(Kafka.bytes(Gateway.VALUE)));
    }

    TopicReads(Bench bench, String name, int records, List<byte[]> values) {
        this(bench, bench.kafka().newTopic(name, Gateway.PARTITIONS, Map.of()), records);
        WriteSuites.fill(bench.kafka(), topic, records, values);
    }

    /** Takes over a topic that is already filled. */
    TopicReads(Bench bench, String topic, int records) {
        this.bench = bench;
        this.topic = topic;
        this.records = records;
    }

    @Override
    public void close() {
        bench.deleteTopics(topic);
    }

    private Contest.Trial trial(Stopwatch clock, long counted) {
        return new Contest.Trial(records, clock.elapsed(), counted);
    }

    Contest.Trial plainConsumer() {
        AtomicLong counted = new AtomicLong();
        Stopwatch clock = Stopwatch.createStarted();
        bench.kafka().read(topic, record -> counted.setPlain(counted.getPlain() + 1));
        return trial(clock, counted.get());
    }

    Contest.Trial cursor(URI base, String parameters) throws IOException {
        RecordTally tally = new RecordTally();
        Stopwatch clock = Stopwatch.createStarted();
        for (String cursor = ""; tally.records() < records; ) {
            URI page = base.resolve("/api/topics/" + topic + "/records?" + parameters + "&cursor=" + cursor);
            cursor = RecordTally.member(tally.call(page, JSON, null), "cursor");
        }
        return trial(clock, tally.records());
    }

    Contest.Trial search(Api api, String filter, long matches) {
        Stopwatch clock = Stopwatch.createStarted();
        long scanned = 0;
        long found = 0;
        for (String cursor = ""; scanned < records; ) {
            JsonNode page = api.get("/api/topics/" + topic + "/records?" + filter + "&cursor=" + cursor)
                    .ok();
            found += page.get("records").size();
            scanned += page.get("scanned").asLong();
            cursor = page.get("cursor").asText();
        }
        Preconditions.checkState(found == matches, "%s found %s records, not %s", filter, found, matches);
        return trial(clock, scanned);
    }

    /** Timed, as the peer is, from when the group has been joined. */
    Contest.Trial poll(URI base) throws IOException {
        RecordTally tally = new RecordTally();
        URI group = base.resolve("/api/groups/" + Kafka.uniqueName("group") + "/");
        String request = "{\"topics\":[\"" + topic + "\"],\"limit\":" + PAGE;
        String join = "{\"topics\":[\"" + topic + "\"],\"limit\":1,\"wait\":30000}";
        String token = RecordTally.member(tally.call(group.resolve("poll"), JSON, join), "token");
        Stopwatch clock = Stopwatch.createStarted();
        while (tally.records() < records) {
            token = RecordTally.member(
                    tally.call(group.resolve("poll"), JSON, request + ",\"token\":\"" + token + "\"}"), "token");
        }
        Contest.Trial trial = trial(clock, tally.records());
        tally.call(group.resolve("leave"), JSON, "{\"token\":\"" + token + "\"}");
        return trial;
    }

    Contest.Trial tail(URI base) throws IOException {
        RecordTally tally = new RecordTally();
        Stopwatch clock = Stopwatch.createStarted();
        tally.call(base.resolve("/api/topics/" + topic + "/records"), "text/event-stream", null, records);
        return trial(clock, tally.records());
    }

    /** The consumer calls of the Kafka REST v2 API, timed from the first records. */
    Contest.Trial peerPoll(URI peer) throws IOException {
        Api api = new Api(peer);
        String group = "/consumers/" + Kafka.uniqueName("group");
        String instance = group + "/instances/reader";
        api.post(group, V2, "{\"name\":\"reader\",\"format\":\"json\",\"auto.offset.reset\":\"earliest\"}")
                .ok();
        api.post(instance + "/subscription", V2, "{\"topics\":[\"" + topic + "\"]}");
        RecordTally tally = new RecordTally();
        Stopwatch clock = Stopwatch.createStarted();
        while (tally.records() < records) {
            if (tally.records() == 0) {
                clock.reset().start();
            }
            tally.call(peer.resolve(instance + "/records?timeout=1000"), "application/vnd.kafka.json.v2+json", null);
        }
        Contest.Trial trial = trial(clock, tally.records());
        api.delete(instance);
        return trial;
    }
}
