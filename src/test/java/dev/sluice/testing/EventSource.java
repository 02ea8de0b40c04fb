package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A client of server-sent events that reads only when it is asked to. */
public final class EventSource implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Socket socket;
    private final BufferedReader lines;
    private String lastEventId;

    public record Event(String type, String id, JsonNode data) {}

    /** Returns once the service has fixed where the tail starts. */
    public EventSource(Api api, String path) throws IOException {
        socket = new Socket();
        // A small buffer lets the service feel it soon when this client stops reading.
        socket.setReceiveBufferSize(128 * 1024);
        socket.connect(new InetSocketAddress(api.base().getHost(), api.base().getPort()));
        socket.setSoTimeout((int) PATIENCE.toMillis());
        // HTTP/1.0 spares this client the chunked encoding.
        StringBuilder request =
                new StringBuilder("GET " + path + " HTTP/1.0\r\nHost: localhost\r\nAccept: text/event-stream\r\n");
        api.headers().forEach((name, value) -> request.append(name + ": " + value + "\r\n"));
        socket.getOutputStream().write((request + "\r\n").getBytes(UTF_8));
        lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(block()).first().asString().contains(" 200 ");
    }

    /** The lines up to the next empty one. */
    public List<String> block() throws IOException {
        List<String> block = new ArrayList<>();
        for (String line = lines.readLine(); !"".equals(line); line = lines.readLine()) {
            if (line == null) {
                throw new EOFException();
            }
            block.add(line);
        }
        return block;
    }

    public Event next() throws IOException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (Instant.now().isBefore(deadline)) {
            ListMultimap<String, String> fields = ArrayListMultimap.create();
            block().stream().map(line -> line.split(": ", 2)).forEach(field -> fields.put(field[0], field[1]));
            lastEventId = Iterables.getLast(fields.get("id"), lastEventId);
            if (fields.containsKey("data")) {
                JsonNode data = Reply.JSON.readTree(String.join("\n", fields.get("data")));
                return new Event(Iterables.getLast(fields.get("event"), "message"), lastEventId, data);
            }
        }
        throw new AssertionError("Only heartbeats arrived");
    }

    public List<String> values(int count) throws IOException {
        List<String> values = new ArrayList<>();
        while (values.size() < count) {
            values.add(next().data().get("value").asText());
        }
        return values;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
