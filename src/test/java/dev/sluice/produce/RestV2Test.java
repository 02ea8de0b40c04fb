package dev.sluice.produce;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class RestV2Test extends ServiceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            json   | "text"        | "text"
            json   | {"log":1.10}  | {"log":1.10}
            text   | "text"        | text
            binary | "dGV4dA=="    | text
            """)
    void storesEachEmbeddedFormat(String format, String sent, String stored) {
        String topic = kafka.newTopic(2);

        Reply reply = post(
                "/topics/" + topic + "/partitions/1",
                format,
                "{\"records\":[{\"key\":" + sent + ",\"value\":" + sent + "}]}");

        assertThat(reply.ok())
                .hasToString("{\"offsets\":[{\"partition\":1,\"offset\":0,\"error_code\":null,\"error\":null}]}");
        assertThat(reply.headers().allValues("Content-Type")).containsExactly("application/vnd.kafka.v2+json");
        assertThat(kafka.read(topic))
                .singleElement()
                .satisfies(record -> assertThat(List.of(Kafka.text(record.key()), Kafka.text(record.value())))
                        .containsOnly(stored));
    }

    @Test
    void errorsHaveTheV2Shape() {
        String body = "{\"records\":[{\"value\":1}]}";

        assertThat(post("/topics/missing", "json", body)
                        .expect(404)
                        .get("error_code")
                        .asInt())
                .isEqualTo(40401);
        assertThat(post("/topics/" + kafka.newTopic(1) + "/partitions/3", "json", body)
                        .expect(404)
                        .get("error_code")
                        .asInt())
                .isEqualTo(40402);
        assertThat(post("/topics/missing", "avro", body)
                        .expect(415)
                        .get("message")
                        .asText())
                .contains("json.v2");
    }

    @Test
    void aFailedRecordIsNeverA200() {
        String topic = kafka.newTopic(1);

        JsonNode error = post("/topics/" + topic, "json", "{\"records\":[{\"value\":\"" + "x".repeat(2 << 20) + "\"}]}")
                .expect(413);

        assertThat(error.get("message").asText()).contains("max.message.bytes");
    }

    private Reply post(String path, String format, String body) {
        return api.withHeader("Accept", "application/vnd.kafka.v2+json")
                .post(path, "application/vnd.kafka." + format + ".v2+json", body);
    }
}
