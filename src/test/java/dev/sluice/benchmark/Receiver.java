package dev.sluice.benchmark;

import com.google.common.base.Stopwatch;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A local webhook, and a service that pushes one topic to it. They start when they are first needed. */
final class Receiver implements AutoCloseable {
    private final Bench bench;
    private final String topic;
    private final RecordTally tally = new RecordTally();
    private final HttpServer endpoint;
    private Gateway pushing;
    private volatile Round round;

    /** Deliveries are held until the topic is filled, so that filling it is not timed. */
    private record Round(long until, CompletableFuture<Void> filled, CompletableFuture<Long> received) {}

    Receiver(Bench bench) throws IOException {
        this.bench = bench;
        topic = bench.kafka().newTopic(Gateway.PARTITIONS);
        System.setProperty("sun.net.httpserver.nodelay", "true");
        endpoint = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        endpoint.createContext("/", this::take);
        endpoint.start();
    }

    private void take(HttpExchange exchange) throws IOException {
        round.filled().join();
        tally.drain(exchange.getRequestBody(), Long.MAX_VALUE);
        exchange.sendResponseHeaders(204, -1);
        exchange.close();
        if (tally.records() >= round.until()) {
            round.received().complete(tally.records());
        }
    }

    Contest.Trial receive(int records) {
        long before = round == null ? 0 : round.until();
        round = new Round(before + records, new CompletableFuture<>(), new CompletableFuture<>());
        if (pushing == null) {
            String target = "http://127.0.0.1:" + endpoint.getAddress().getPort() + "/";
            pushing = new Gateway(bench, Map.of("sluice.listener.topics", topic, "sluice.listener.target", target));
        }
        WriteSuites.fill(bench.kafka(), topic, records);
        Stopwatch clock = Stopwatch.createStarted();
        round.filled().complete(null);
        long received = round.received().orTimeout(5, TimeUnit.MINUTES).join();
        return new Contest.Trial(records, clock.elapsed(), received - before);
    }

    @Override
    public void close() {
        Optional.ofNullable(pushing).ifPresent(Gateway::close);
        endpoint.stop(0);
        bench.deleteTopics(topic);
    }
}
