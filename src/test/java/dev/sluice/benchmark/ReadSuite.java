package dev.sluice.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Every way of consuming one topic from its start, against the peer and a plain consumer. */
final class ReadSuite {
    private static final String JSON = "application/json";
    private static final String V2 = "application/vnd.kafka.v2+json";
    private static final int PAGE = 10_000;
    private static final Duration WARM_UP = Duration.ofSeconds(8);

    private final Bench bench;
    private final String topic;
    private final int records;

    private ReadSuite(Bench bench, int records) {
        this.bench = bench;
        this.topic = bench.kafka().newTopic(Gateway.PARTITIONS);
        this.records = records;
        WriteSuites.fill(bench.kafka(), topic, records);
    }

    static void run(Bench bench) throws Exception {
        ReadSuite suite = new ReadSuite(bench, bench.options().scaled(3_000_000));
        try (Gateway gateway = new Gateway(bench, Map.of());
                Receiver webhook = new Receiver(bench)) {
            URI base = gateway.api().base();
            Contest contest = new Contest(bench.options(), "Reading " + suite.records + " records", "records")
                    .expecting((long) suite.records)
                    .add("Plain KafkaConsumer", Contest.warmed(WARM_UP, suite::plainConsumer))
                    .add("Sluice, cursor", Contest.warmed(WARM_UP, () -> suite.cursor(base, "limit=" + PAGE)))
                    .add("Sluice, cursor, 500 a page", Contest.warmed(WARM_UP, () -> suite.cursor(base, "limit=500")))
                    .add("Sluice, search that finds nothing", () -> suite.search(gateway.api()))
                    .add("Sluice, group poll", Contest.warmed(WARM_UP, () -> suite.poll(base)))
                    .add("Sluice, live tail", Contest.warmed(WARM_UP, () -> suite.tail(base)))
                    .add(
                            "Sluice, webhook",
                            Contest.warmed(WARM_UP.multipliedBy(3), () -> webhook.receive(suite.records)));
            bench.options()
                    .peer()
                    .ifPresent(peer -> contest.add("Peer, poll", Contest.warmed(WARM_UP, () -> suite.peerPoll(peer))));
            contest.run();
        }
        bench.deleteTopics(suite.topic);
    }

    /** Gives the number of records that were read. */
    static long readEveryWay(Bench bench, URI base) throws IOException {
        ReadSuite suite = new ReadSuite(bench, 200_000);
        long read = suite.cursor(base, "limit=" + PAGE).amount()
                + suite.poll(base).amount()
                + suite.tail(base).amount();
        bench.deleteTopics(suite.topic);
        return read;
    }

    private Contest.Trial trial(Stopwatch clock, long counted) {
        return new Contest.Trial(records, clock.elapsed(), counted);
    }

    private Contest.Trial plainConsumer() {
        AtomicLong counted = new AtomicLong();
        Stopwatch clock = Stopwatch.createStarted();
        bench.kafka().read(topic, record -> counted.setPlain(counted.getPlain() + 1));
        return trial(clock, counted.get());
    }

    private Contest.Trial cursor(URI base, String parameters) throws IOException {
        RecordTally tally = new RecordTally();
        Stopwatch clock = Stopwatch.createStarted();
        for (String cursor = ""; tally.records() < records; ) {
            URI page = base.resolve("/api/topics/" + topic + "/records?" + parameters + "&cursor=" + cursor);
            cursor = RecordTally.member(tally.call(page, JSON, null), "cursor");
        }
        return trial(clock, tally.records());
    }

    private Contest.Trial search(Api api) {
        Stopwatch clock = Stopwatch.createStarted();
        long scanned = 0;
        for (String cursor = ""; scanned < records; ) {
            JsonNode page = api.get("/api/topics/" + topic + "/records?contains=refund&cursor=" + cursor)
                    .ok();
            scanned += page.get("scanned").asLong();
            cursor = page.get("cursor").asText();
        }
        return trial(clock, scanned);
    }

    /** Timed, as the peer is, from when the group has been joined. */
    private Contest.Trial poll(URI base) throws IOException {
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

    private Contest.Trial tail(URI base) throws IOException {
        RecordTally tally = new RecordTally();
        Stopwatch clock = Stopwatch.createStarted();
        tally.call(base.resolve("/api/topics/" + topic + "/records"), "text/event-stream", null, records);
        return trial(clock, tally.records());
    }

    /** The consumer calls of the Kafka REST v2 API, timed from the first records. */
    private Contest.Trial peerPoll(URI peer) throws IOException {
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
