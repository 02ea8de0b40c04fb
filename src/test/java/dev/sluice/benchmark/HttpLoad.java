package dev.sluice.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Joiner;
import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Sends one request again and again over keep-alive connections, one at a time on each. It is a single thread on bare
 * sockets, because it shares the cores with what it measures.
 */
final class HttpLoad {
    private static final Pattern CONTENT_LENGTH = Pattern.compile("(?i)\r\ncontent-length: *(\\d+)");

    private final URI target;
    private final ByteBuffer request;

    record Outcome(long requests, Duration elapsed, double p99Millis) {}

    HttpLoad(URI target, Map<String, String> headers, byte[] body) {
        String head = "POST " + target.getRawPath() + (target.getRawQuery() == null ? "" : "?" + target.getRawQuery())
                + " HTTP/1.1\r\nHost: " + target.getAuthority() + "\r\n"
                + Joiner.on("\r\n").withKeyValueSeparator(": ").join(headers)
                + "\r\nContent-Length: " + body.length + "\r\n\r\n";
        this.target = target;
        this.request = ByteBuffer.allocateDirect(head.length() + body.length)
                .put(head.getBytes(US_ASCII))
                .put(body)
                .flip();
    }

    /** Fails on any answer but a 2xx. */
    Outcome run(int connections, Duration duration) throws IOException {
        LongStream.Builder latencies = LongStream.builder();
        try (Selector selector = Selector.open()) {
            List<Connection> open = new ArrayList<>();
            while (open.size() < connections) {
                open.add(new Connection(selector));
            }
            Stopwatch clock = Stopwatch.createStarted();
            long end = System.nanoTime() + duration.toNanos();
            for (Connection connection : open) {
                connection.send();
            }
            while (!open.isEmpty()) {
                Preconditions.checkState(selector.select(60_000) > 0, "%s does not answer", target);
                for (SelectionKey key : selector.selectedKeys()) {
                    Connection connection = (Connection) key.attachment();
                    if (connection.isAnswered()) {
                        long now = System.nanoTime();
                        latencies.add(now - connection.sentAt);
                        if (now < end) {
                            connection.send();
                        } else {
                            key.channel().close();
                            open.remove(connection);
                        }
                    }
                }
                selector.selectedKeys().clear();
            }
            Duration elapsed = clock.elapsed();
            long[] nanos = latencies.build().toArray();
            return new Outcome(
                    nanos.length, elapsed, Quantiles.percentiles().index(99).compute(nanos) / 1e6);
        }
    }

    private final class Connection {
        private final SocketChannel socket =
                SocketChannel.open(new InetSocketAddress(target.getHost(), target.getPort()));
        private final ByteBuffer unsent = request.duplicate();
        private final ByteBuffer received = ByteBuffer.allocate(64 * 1024);
        private final SelectionKey key;
        private long sentAt;

        Connection(Selector selector) throws IOException {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            key = socket.register(selector, SelectionKey.OP_READ, this);
        }

        void send() throws IOException {
            sentAt = System.nanoTime();
            unsent.rewind();
            received.clear();
            write();
        }

        private void write() throws IOException {
            socket.write(unsent);
            key.interestOps(unsent.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
        }

        boolean isAnswered() throws IOException {
            if (unsent.hasRemaining()) {
                write();
                return false;
            }
            Preconditions.checkState(socket.read(received) >= 0, "%s closed a connection", target);
            String reply = new String(received.array(), 0, received.position(), ISO_8859_1);
            int headEnd = reply.indexOf("\r\n\r\n");
            if (headEnd < 0) {
                return false;
            }
            Preconditions.checkState(reply.startsWith("HTTP/1.1 2"), "%s answered %s", target, reply);
            Matcher length = CONTENT_LENGTH.matcher(reply).region(0, headEnd);
            return length.find()
                    ? reply.length() >= headEnd + 4 + Integer.parseInt(length.group(1))
                    : reply.endsWith("0\r\n\r\n");
        }
    }
}
