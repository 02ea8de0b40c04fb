package dev.sluice.testing;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.broker.BrokerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** A webhook on a free loopback port, which can be taken down and told how to answer. */
public final class Endpoint implements AutoCloseable {
    /** A status for requests that are too large to keep. */
    public static final int ACCEPT_AND_FORGET = 202;

    public record Request(URI uri, com.sun.net.httpserver.Headers headers, String body, List<JsonNode> records) {}

    private final int port =
            Integer.parseInt(BrokerSettings.freeAddresses(1).get(0).split(":")[1]);
    private final List<Request> accepted = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile ToIntFunction<Request> status = request -> 204;
    private HttpServer server;

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public Endpoint up() {
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
        return this;
    }

    public void down() {
        if (server != null) {
            server.stop(0);
            server = null;
        }
    }

    public Endpoint answering(ToIntFunction<Request> status) {
        this.status = status;
        return this;
    }

    public List<Request> accepted() {
        return accepted;
    }

    /** The records of the requests that got a 2xx, as they arrived. */
    public List<JsonNode> records(String topic) {
        return accepted.stream()
                .flatMap(request -> request.records().stream())
                .filter(record -> record.get("topic").asText().equals(topic))
                .toList();
    }

    public List<JsonNode> awaitRecords(String topic, int count) {
        return await().pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(90))
                .until(() -> records(topic), records -> records.size() >= count);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = Kafka.text(exchange.getRequestBody().readAllBytes());
            Request request = new Request(
                    exchange.getRequestURI(),
                    exchange.getRequestHeaders(),
                    body,
                    ImmutableList.copyOf(Reply.JSON.readTree(body).get("records")));
            int code = status.applyAsInt(request);
            if (code / 100 == 2) {
                if (code != ACCEPT_AND_FORGET) {
                    accepted.add(request);
                }
                exchange.sendResponseHeaders(code, -1);
                return;
            }
            if (code == 429) {
                exchange.getResponseHeaders().set("Retry-After", "1");
            }
            byte[] page = Kafka.bytes("No thanks at " + exchange.getRequestURI());
            exchange.sendResponseHeaders(code, page.length);
            exchange.getResponseBody().write(page);
        }
    }

    @Override
    public void close() {
        down();
        threads.shutdownNow();
    }
}
