package dev.sluice.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text as people type and save it, in URLs and bodies. */
class TypedTextIT {
    private static Kafka kafka;
    private static PackagedService service;
    private static Api api;
    private String topic;
    private String records;

    @BeforeAll
    static void start() {
        kafka = new Kafka(Brokers.sharedAddress());
        service = PackagedService.start(
                Map.of("kafka.bootstrap.servers", kafka.address(), "sluice.application-id", Kafka.uniqueName("app")));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
    }

    @BeforeEach
    void newTopic() {
        topic = kafka.newTopic(1);
        records = "/api/topics/" + topic + "/records";
    }

    @Test
    void rawUtf8InAUrlIsAsIfPercentEncoded() throws IOException {
        try (RawHttp connection = new RawHttp(api.base())) {
            connection
                    .head(
                            raw("POST " + records + "?key=Zoë+à…"),
                            "Host: localhost",
                            "Content-Type: text/plain",
                            "Content-Length: 7")
                    .write(raw("Zürich"))
                    .reply()
                    .ok();
        }

        assertThat(Kafka.text(kafka.read(topic).get(0).key())).isEqualTo("Zoë à…");
        assertThat(get(raw(records + "?contains=Zürich&key=Zoë%20à…")).ok().get("records"))
                .hasSize(1);
        assertThat(get(records + "?contains={\"a\":[1|2]}").ok().get("records")).isEmpty();
        get(raw("/api/groups/Zoë")).expectProblem(404, "group-not-found", "Zoë");
    }

    @ParameterizedTest
    @CsvSource({
        "?key=Zo%EB, not UTF-8",
        "?key=Zoë, not UTF-8",
        "?key=100%, %25",
        "?key=%zz&limit=1, %25",
        "/%EB, not UTF-8",
        "/100%, %25"
    })
    void whatIsNotUtf8InAUrlIsRefused(String rest, String why) throws IOException {
        get(records + rest).expectProblem(400, "invalid-request", why);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void theByteOrderMarkDecides(String name) {
        Charset charset = Charset.forName(name);
        for (String type : List.of("text/plain", "text/plain; charset=utf-8", "text/plain; charset=windows-1252")) {
            api.post(records, type, "\uFEFFhello wörld\r\n".getBytes(charset)).ok();
        }
        api.post(records, "application/json", "\uFEFF{\"records\":[{\"value\":\"hello wörld\"}]}".getBytes(charset))
                .ok();

        assertThat(kafka.readValues(topic)).hasSize(4).containsOnly("hello wörld");
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE, hello world", "UTF-16BE, hello world", "UTF-16LE, мир", "UTF-16LE, café"})
    void utf16WithoutAMarkIsRefusedByName(String charset, String line) {
        for (String type : List.of("text/plain", "text/plain; charset=windows-1252", "application/json")) {
            api.post(records, type, (line + "\r\n").getBytes(Charset.forName(charset)))
                    .expectProblem(400, "invalid-request", "UTF-16");
        }
        assertThat(kafka.read(topic)).isEmpty();
    }

    @Test
    void jsonThatIsNoRecordIsToldWhatWouldTakeIt() {
        api.post(records, "application/x-ndjson", "{\"id\":1}")
                .expectProblem(400, "invalid-record", "\"id\"", "text/plain");
        api.post(records, "application/x-ndjson", "{\n  \"value\": 1\n}")
                .expectProblem(400, "invalid-request", "Line 1", "jq -c", "application/octet-stream");

        api.post(records, "text/plain", "{\"id\":1}").ok();
        assertThat(api.get(records).ok().at("/records/0/value/id").asInt()).isOne();
    }

    @Test
    void restV2TakesWhatConfluentsProxyDoes() {
        api.post("/topics/" + topic, "application/vnd.kafka.json.v2+json", """
                        {"key_schema":null,"key_schema_id":null,"value_schema":null,"value_schema_id":null,
                         "records":[{"key":"gone"},{"key":null,"value":1,"partition":null}]}""").ok();

        assertThat(kafka.readValues(topic)).containsExactly(null, "1");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 7})
    void aPageOfAnotherTopicIsPlacedByKey(int partitions) {
        String origin = kafka.newTopic(4);
        String copy = kafka.newTopic(partitions);
        kafka.write(IntStream.range(0, 80)
                .mapToObj(n ->
                        new ProducerRecord<>(origin, n % 4, n < 40 ? Kafka.bytes("k" + n) : null, Kafka.bytes("" + n)))
                .toList());
        JsonNode page = api.get("/api/topics/" + origin + "/records").ok();

        api.post("/api/topics/" + copy + "/records", page).ok();

        List<ConsumerRecord<byte[], byte[]>> copies = kafka.read(copy);
        assertThat(copies)
                .hasSize(80)
                .allSatisfy(record -> assertThat(record.partition())
                        .isEqualTo((record.key() == null
                                        ? Integer.parseInt(Kafka.text(record.value())) % 4
                                        : Utils.toPositive(Utils.murmur2(record.key())))
                                % partitions));
    }

    private static Reply get(String target) throws IOException {
        return RawHttp.call(api.base(), "GET " + target, "Host: localhost");
    }

    /** The text's UTF-8, a character for each byte. */
    private static String raw(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }
}
