package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class RoundTripTest extends ServiceTest {
    private static final List<String> PIECES = List.of(
            "{",
            "}",
            "[",
            "]",
            "\"",
            "\\",
            ":",
            ",",
            " ",
            "\n",
            "null",
            "1.10",
            "{\"a\":1e400}",
            "[]",
            "é",
            "😀",
            "\0",
            "\uFEFF",
            "\\ud800",
            "12345678");

    private final Random random = new Random(7);

    @ParameterizedTest
    @ValueSource(strings = {"auto", "string", "json", "long", "binary"})
    void aPagePostedBackStoresTheSameRecords(String format) {
        String original = kafka.newTopic(2);
        String copy = kafka.newTopic(2);
        kafka.write(Stream.generate(() -> randomRecord(original)).limit(3_000).toList());
        String formats = "?keyFormat=" + format + "&valueFormat=" + format;

        api.post(
                        records(copy) + formats,
                        "application/json",
                        api.get(records(original) + formats + "&limit=10000").body())
                .ok();

        assertThat(contents(copy)).hasSize(3_000).isEqualTo(contents(original));
    }

    @Test
    void damagedBodiesAndCursorsNeverGiveA500() {
        String topic = kafka.newTopic(2);
        byte[] record = Kafka.bytes(
                "{\"key\":\"k\\n\",\"value\":{\"a\":[1.5,null]},\"partition\":1,\"timestamp\":5,\"headers\":[{\"key\":\"h\",\"value\":\"AA==\",\"encoding\":\"base64\"}]}");
        byte[] batch = Bytes.concat(Kafka.bytes("{\"records\":["), record, Kafka.bytes("]}"));
        byte[] cursor = Base64.getUrlDecoder()
                .decode(api.get(records(topic)).ok().get("cursor").asText());

        for (int round = 0; round < 400; round++) {
            List<Reply> replies = List.of(
                    api.post(records(topic), "application/json", damage(batch)),
                    api.post(records(topic), "application/x-ndjson", damage(record)),
                    api.get(records(topic) + "?cursor=" + Base64.getUrlEncoder().encodeToString(damage(cursor))));

            assertThat(replies)
                    .allSatisfy(
                            reply -> assertThat(reply.status()).as(reply::text).isIn(200, 400, 404));
        }
    }

    private byte[] damage(byte[] good) {
        int from = random.nextInt(good.length);
        int to = Math.min(good.length, from + random.nextInt(4));
        byte[] filling = random.nextBoolean()
                ? new byte[] {(byte) random.nextInt()}
                : Kafka.bytes(PIECES.get(random.nextInt(PIECES.size())));
        return Bytes.concat(
                Arrays.copyOf(good, from),
                filling,
                Arrays.copyOfRange(good, random.nextInt(8) == 0 ? good.length : to, good.length));
    }

    private ProducerRecord<byte[], byte[]> randomRecord(String topic) {
        List<Header> headers = Stream.<Header>generate(() -> new RecordHeader(randomText(), randomBytes()))
                .limit(random.nextInt(3))
                .toList();
        byte[] key = randomBytes();
        // A posted page's keys are placed anew, so the originals must lie where their keys belong.
        Integer partition = key == null ? random.nextInt(2) : null;
        return new ProducerRecord<>(topic, partition, (long) random.nextInt(1 << 30), key, randomBytes(), headers);
    }

    private byte[] randomBytes() {
        byte[] noise = new byte[random.nextInt(10)];
        random.nextBytes(noise);
        return switch (random.nextInt(8)) {
            case 0 -> null;
            case 1, 2 -> noise;
            default -> Kafka.bytes(randomText());
        };
    }

    private String randomText() {
        return random.ints(random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    private List<String> contents(String topic) {
        return kafka.read(topic).stream()
                .map(record -> String.join(
                        " ",
                        record.partition() + "@" + record.offset(),
                        "" + record.timestamp(),
                        Arrays.toString(record.key()),
                        Arrays.toString(record.value()),
                        record.headers().toString()))
                .sorted()
                .toList();
    }
}
