package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Calls a running service over HTTP/1.1, as curl would. */
public record Api(URI base, HttpClient client, Map<String, String> headers) {
    private static final HttpClient SHARED =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public Api(URI base) {
        this(base, SHARED, Map.of());
    }

    public Api withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Api(base, client, more);
    }

    public Reply get(String path) {
        return send(request(path));
    }

    public Reply delete(String path) {
        return send(request(path).DELETE());
    }

    /** @param json JSON text, or anything that Jackson can write */
    public Reply post(String path, Object json) {
        return send("POST", path, json);
    }

    public Reply post(String path, String contentType, String body) {
        return post(path, contentType, body.getBytes(UTF_8));
    }

    public Reply post(String path, String contentType, byte[] body) {
        return send(request(path).header("Content-Type", contentType).POST(BodyPublishers.ofByteArray(body)));
    }

    public Reply send(String method, String path, Object json) {
        String body = json instanceof String text
                ? text
                : Reply.JSON.valueToTree(json).toString();
        return send(
                request(path).header("Content-Type", "application/json").method(method, BodyPublishers.ofString(body)));
    }

    /** The value of the Prometheus series that starts with these characters. */
    public double metric(String series) {
        String text = get("/q/metrics").text();
        String line = text.lines()
                .filter(each -> each.startsWith(series))
                .findFirst()
                .orElseThrow(() -> new AssertionError(text));
        return Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1));
    }

    public HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(base.resolve(path)).timeout(Duration.ofMinutes(2));
        headers.forEach(request::header);
        return request;
    }

    public Reply send(HttpRequest.Builder request) {
        try {
            HttpResponse<byte[]> response = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            return new Reply(response.statusCode(), response.headers(), response.body());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
