package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A connection on which a test writes the bytes itself: for headers that HttpClient forbids, and for slow senders. */
public final class RawHttp implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 60_000;

    private final Socket socket;

    public RawHttp(URI service) throws IOException {
        socket = new Socket(service.getHost(), service.getPort());
        socket.setSoTimeout(PATIENCE_MILLIS);
    }

    /** One request without a body. */
    public static Reply call(URI service, String requestLine, String... headers) throws IOException {
        try (RawHttp connection = new RawHttp(service)) {
            return connection.head(requestLine, headers).reply();
        }
    }

    public RawHttp head(String requestLine, String... headers) throws IOException {
        return write(requestLine + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n");
    }

    public RawHttp write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        return this;
    }

    /** The next answer. Its body is read if it has a Content-Length. */
    public Reply reply() throws IOException {
        int status = Integer.parseInt(line().split(" ")[1]);
        Map<String, List<String>> fields = new HashMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] field = line.split(": ?", 2);
            fields.put(field[0], List.of(field[1]));
        }
        java.net.http.HttpHeaders headers = java.net.http.HttpHeaders.of(fields, (name, value) -> true);
        int length = (int) headers.firstValueAsLong("Content-Length").orElse(0);
        return new Reply(status, headers, socket.getInputStream().readNBytes(length));
    }

    /** Everything up to the moment when the service closes the connection. */
    public String rest() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    /** Skips to the next line that holds the text. */
    public String lineWith(String text) throws IOException {
        String line = line();
        while (!line.contains(text)) {
            line = line();
        }
        return line;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = socket.getInputStream().read()) != '\n'; line.append((char) next)) {
            if (next < 0) {
                throw new EOFException("The service closed the connection");
            }
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
