package dev.sluice.benchmark;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Api;
import dev.sluice.testing.DevMode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;

/** The calls and moments that are not about throughput. */
final class ServiceSuites {
    private ServiceSuites() {}

    static void calls(Bench bench) throws Exception {
        Map<String, String> replicas = Map.of("sluice.application-id", Kafka.uniqueName("sluice"));
        try (Gateway owner = new Gateway(bench, replicas);
                Gateway other = new Gateway(bench, replicas)) {
            String topic = bench.kafka().newTopic(1);
            WriteSuites.fill(bench.kafka(), topic, 100_000);
            new Contest(bench.options(), "Group polls of one record", "polls")
                    .add("On the member's replica", () -> polls(topic, owner.api(), owner.api()))
                    .add("Forwarded by another replica", () -> polls(topic, owner.api(), other.api()))
                    .run();

            new Contest(bench.options(), "Writes of one record, one after another", "writes")
                    .add("Plain", oneAfterAnother(owner, ""))
                    .add("Atomic", oneAfterAnother(owner, "?atomic=true"))
                    .run();

            int topics = bench.options().scaled(2_000);
            List<NewTopic> listed = IntStream.range(0, topics)
                    .mapToObj(number -> new NewTopic("listed-" + number, 1, (short) 1))
                    .toList();
            Futures.getUnchecked(bench.kafka().admin().createTopics(listed).all());
            bench.kafka().newTopic("listed-last", 1, Map.of());
            new Contest(bench.options(), "Listing " + topics + " topics", "listings")
                    .add("Names", () -> listings(owner.api(), ""))
                    .add("With records and sizes", () -> listings(owner.api(), "?sizes=true"))
                    .run();
            bench.deleteTopics("listed-");
        }
    }

    private static Callable<Contest.Trial> oneAfterAnother(Gateway gateway, String parameters) {
        return gateway.contender(
                gateway.posting(parameters, Gateway.batch(1), 1, 1), Duration.ofSeconds(5), Duration.ofSeconds(1));
    }

    private static Contest.Trial polls(String topic, Api joined, Api asked) {
        String path = "/api/groups/" + Kafka.uniqueName("group") + "/poll";
        JsonNode page =
                joined.post(path, Map.of("topics", List.of(topic), "limit", 1)).ok();
        int polls = 200;
        Stopwatch clock = Stopwatch.createStarted();
        for (int poll = 0; poll < polls; poll++) {
            page = asked.post(path, Map.of("topics", List.of(topic), "limit", 1, "token", page.get("token")))
                    .ok();
        }
        return new Contest.Trial(
                polls, clock.elapsed(), page.at("/records/0/offset").asLong());
    }

    private static Contest.Trial listings(Api api, String parameters) {
        int listings = 10;
        Stopwatch clock = Stopwatch.createStarted();
        Set<Integer> sizes = Stream.generate(() ->
                        api.get("/api/topics" + parameters).ok().get("topics").size())
                .limit(listings)
                .collect(Collectors.toSet());
        return new Contest.Trial(listings, clock.elapsed(), sizes);
    }

    static void startUp(Bench bench) throws Exception {
        new Contest(bench.options(), "Launch to readiness", "starts")
                .add("Gateway", () -> start(() -> bench.launchSluice(List.of(), Map.of())))
                .add(
                        "Standalone: broker and pipelines",
                        () -> start(() -> PackagedService.launch(List.of(), Map.of("quarkus.profile", "standalone"))))
                .run();
    }

    private static Contest.Trial start(java.util.function.Supplier<PackagedService> launch) {
        Stopwatch clock = Stopwatch.createStarted();
        try (PackagedService service = launch.get().awaitReady()) {
            return new Contest.Trial(1, clock.elapsed(), "ready");
        }
    }

    static void liveReload(Bench bench) throws Exception {
        try (DevMode dev = new DevMode().start()) {
            new Contest(bench.options(), "Dev mode, from an edit to counts served", "reloads")
                    .add("Sluice", () -> reload(dev))
                    .run();
        }
    }

    private static Contest.Trial reload(DevMode dev) throws IOException {
        // Dev mode looks for changes at most every two seconds.
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(3));
        String mark = Kafka.uniqueName("edit");
        dev.edit(
                "src/main/java/dev/sluice/pipelines/definition/Pipelines.java",
                source -> source.replace("There is no pipeline", mark + " There is no pipeline"));
        Stopwatch clock = Stopwatch.createStarted();
        await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .ignoreException(UncheckedIOException.class)
                .until(() -> dev.api().get("/api/pipelines/none").text().contains(mark)
                        && dev.api().get("/api/pipelines/word-count/counts/the").status() == 200);
        return new Contest.Trial(1, clock.elapsed(), "served");
    }

    /** Ten minutes of writes, reads and polls, printing what stays on the heap after collections. */
    static void memory(Bench bench) throws Exception {
        System.out.printf(
                "%nMemory under load%n%6s %14s %16s %8s%n", "minute", "records", "MB live on heap", "threads");
        try (Gateway gateway = new Gateway(bench, Map.of())) {
            Stopwatch clock = Stopwatch.createStarted();
            long records = 0;
            for (int minute = 1; minute <= bench.options().scaled(10); minute++) {
                while (clock.elapsed().toMinutes() < minute) {
                    records += gateway.post(gateway.posting("", Gateway.batch(1), 1, 64), Duration.ofSeconds(3))
                            .amount();
                    records += gateway.post(gateway.posting("", Gateway.batch(100), 100, 16), Duration.ofSeconds(1))
                            .amount();
                    try (TopicReads topic = new TopicReads(bench, 200_000)) {
                        URI base = gateway.api().base();
                        records +=
                                topic.cursor(base, "limit=" + TopicReads.PAGE).amount()
                                        + topic.poll(base).amount()
                                        + topic.tail(base).amount();
                    }
                }
                System.out.printf(
                        Locale.ROOT,
                        "%6d %,14d %16.0f %8.0f%n",
                        minute,
                        records,
                        gateway.liveHeapBytes() / 1e6,
                        gateway.api().metric("jvm_threads_live_threads"));
            }
        }
    }
}
