package dev.sluice.read;

import com.google.common.net.HostAndPort;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.DescribeConfigsResponse;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/**
 * Stands before a broker, and makes its topics behave as if all their records were in
 * remote storage before Kafka 3.8: a fetch that does not wait long enough gets no records, and no error.
 */
final class OldTieredStorage implements AutoCloseable {
    private static final int REMOTE_READ_MILLIS = 400;

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    OldTieredStorage() throws IOException {}

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    private interface Work {
        void run() throws IOException;
    }

    void forwardTo(HostAndPort broker) {
        inBackground(() -> {
            while (true) {
                Socket client = server.accept();
                inBackground(() -> relay(client, broker));
            }
        });
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                Thread.currentThread().interrupt();
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private static void relay(Socket client, HostAndPort address) throws IOException {
        try (client;
                Socket broker = new Socket(address.getHost(), address.getPort())) {
            while (true) {
                ByteBuffer request = receive(client);
                send(broker, request.duplicate());
                send(client, rewrite(request, receive(broker)));
            }
        }
    }

    private static ByteBuffer rewrite(ByteBuffer request, ByteBuffer answer) {
        RequestHeader header = RequestHeader.parse(request);
        boolean hasty = header.apiKey() == ApiKeys.FETCH
                && FetchRequest.parse(new ByteBufferAccessor(request), header.apiVersion())
                                .maxWait()
                        < REMOTE_READ_MILLIS;
        if (!hasty && header.apiKey() != ApiKeys.DESCRIBE_CONFIGS) {
            return answer;
        }
        AbstractResponse response = AbstractResponse.parseResponse(answer, header);
        if (response instanceof FetchResponse fetch) {
            fetch.data()
                    .responses()
                    .forEach(topic ->
                            topic.partitions().forEach(partition -> partition.setRecords(MemoryRecords.EMPTY)));
        } else if (response instanceof DescribeConfigsResponse described) {
            described.data().results().stream()
                    .flatMap(topic -> topic.configs().stream())
                    .filter(config -> config.name().equals(TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG))
                    .forEach(config -> config.setValue("true"));
        }
        var answerHeader = header.toResponseHeader();
        return RequestUtils.serialize(
                answerHeader.data(), answerHeader.headerVersion(), response.data(), header.apiVersion());
    }

    private static ByteBuffer receive(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }

    private static void send(Socket socket, ByteBuffer message) throws IOException {
        socket.getOutputStream()
                .write(ByteBuffer.allocate(Integer.BYTES + message.remaining())
                        .putInt(message.remaining())
                        .put(message)
                        .array());
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
