package dev.sluice.console;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import dev.sluice.testing.Reply;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

@QuarkusTest
class RecordsTabTest extends BrowserTest {
    private static final String VALUES = "summary .value";
    private static final String NEWEST_VALUE = ".heading + .record summary .value";

    @Test
    void showsEachKindOfValueForWhatItIs() {
        String topic = kafka.newTopic(1);
        String markup = "<b>x</b><img src=x onerror=alert(1)>";
        kafka.write(Stream.of(
                        bytes(markup),
                        null,
                        new byte[0],
                        new byte[] {-1, 0, 16},
                        bytes(" "),
                        bytes("null"),
                        bytes("a\0"))
                .map(value -> new ProducerRecord<byte[], byte[]>(topic, value))
                .toList());

        open("topics/" + topic + "/records?from=earliest");

        browser.shows(VALUES, markup, "tombstone", "empty", "binary ff 00 10", "white space", "null", "a␀");
        browser.shows(VALUES + " .tag", "tombstone", "empty", "binary", "white space");
        assertThat(browser.texts("main b, main img")).isEmpty();
    }

    @Test
    void unfoldsJsonDigitForDigitWithItsHeaders() {
        String topic = kafka.newTopic(1);
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                topic,
                0,
                1_700_000_000_000L,
                bytes("k"),
                bytes("{\"id\":9007199254740993,\"2\":1.10,\"1\":[1e400,{}]}"));
        record.headers().add("h", bytes("<i>1</i>")).add("h", null);
        kafka.write(List.of(record));
        open("topics/" + topic);

        browser.clickAt("summary");

        assertThat(browser.exactText("dd.value pre")).isEqualTo("""
                {
                  "id": 9007199254740993,
                  "2": 1.10,
                  "1": [
                    1e400,
                    {}
                  ]
                }""");
        browser.shows(".header", "h <i>1</i>", "h null");
        browser.sees("2023-11-15 03:43:20.000");
    }

    @Test
    void switchesTheFormatAndKeepsItInTheAddress() {
        String topic = kafka.newTopic(1);
        kafka.write(List.of(
                new ProducerRecord<>(topic, Longs.toByteArray(Long.MAX_VALUE)),
                new ProducerRecord<>(topic, bytes("ab"))));
        open("topics/" + topic + "/records?from=earliest");

        browser.choose("Value format", "long");

        browser.shows(VALUES, "9223372036854775807", "wrong format binary 61 62");
        open(browser.view());
        browser.shows(VALUES, "9223372036854775807", "wrong format binary 61 62");
    }

    @Test
    void browsesFromTheEndAnOffsetAndATime() {
        String topic = kafka.newTopic(1);
        long start = System.currentTimeMillis() - 600_000;
        kafka.write(IntStream.range(0, 130)
                .mapToObj(i -> new ProducerRecord<byte[], byte[]>(topic, 0, start + i * 1000L, null, bytes("v" + i)))
                .toList());

        open("topics/" + topic);
        browser.sees("50 records, newest first");
        browser.shows(NEWEST_VALUE, "v129");
        browser.click("Go further back");
        browser.sees("100 records, newest first");

        browser.choose("From", "Oldest");
        browser.click("Load more");
        browser.sees("130 records, in the order", "End of the topic");

        browser.choose("From", "An offset");
        browser.type("Offset", "128", Keys.ENTER);
        browser.shows(VALUES, "v128", "v129");

        open("topics/" + topic + "/records?from="
                + Instant.ofEpochMilli(start + 127_000).truncatedTo(ChronoUnit.SECONDS));
        browser.shows(VALUES, "v127", "v128", "v129");
        // The form holds the time in the browser's zone, and must give back the same instant.
        browser.choose("Partition", "0");
        Browser.eventually().until(() -> browser.view().contains("partition=0"));
        browser.shows(VALUES, "v127", "v128", "v129");
    }

    @Test
    void searchesTheWholeTopic() {
        String topic = kafka.newTopic(3);
        kafka.writeValues(topic, List.of("a needle & #1"));
        kafka.writeValues(topic, Collections.nCopies(5000, "hay"));
        open("topics/" + topic);

        browser.type("Value contains", "needle & #", Keys.ENTER);

        browser.shows(VALUES, "a needle & #1");
        browser.sees("1 found in 5,001 records");
    }

    @Test
    void tailCountsEveryRecordAndHoldsStillWhenPaused() {
        String topic = kafka.newTopic(1);
        open("topics/" + topic);
        browser.click("Live");
        browser.shows(".status .tag", "live");

        kafka.writeValues(
                topic, IntStream.range(0, 20_000).mapToObj(i -> "v" + i).toList());
        browser.sees("20,000 records,");
        browser.shows(NEWEST_VALUE, "v19999");
        assertThat(browser.texts(VALUES)).hasSize(100).endsWith("v19900");

        browser.click("Pause");
        browser.shows(".status .tag", "paused");
        kafka.writeValues(topic, List.of("{\n\n\"late\": 1.0}"));
        browser.sees("20,001 records,");
        browser.shows(NEWEST_VALUE, "v19999");

        browser.click("Resume");
        browser.shows(NEWEST_VALUE, "{ \"late\": 1.0}");
    }

    @Test
    void splitsAndIndentsRandomJsonAsJacksonReadsIt() throws Exception {
        Random random = new Random(8);
        List<List<String>> arrays =
                Stream.generate(() -> RandomJson.values(random, 4)).limit(300).toList();
        open("");

        List<?> results = (List<?>)
                browser.run("""
                return import('./console/records/json.js').then(({partsOf, indented}) =>
                    arguments[0].map(json => [partsOf(json), indented(json).map(piece => piece.text).join('')]))""", arrays.stream().map(RandomJson::array).toList());

        for (int i = 0; i < arrays.size(); i++) {
            List<?> result = (List<?>) results.get(i);
            assertThat(result.get(0)).isEqualTo(arrays.get(i));
            assertThat(Reply.JSON.readTree((String) result.get(1)).toString())
                    .isEqualTo(
                            Reply.JSON.readTree(RandomJson.array(arrays.get(i))).toString());
        }
    }
}
