package dev.sluice.console;

import static dev.sluice.testing.Kafka.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.sluice.testing.Installed;
import dev.sluice.testing.Scratch;
import io.quarkus.test.junit.QuarkusTest;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

@QuarkusTest
class WriteTabTest extends BrowserTest {
    @Test
    void writesARecordExactlyAsTyped() {
        String topic = kafka.newTopic(3);
        String json = "{\"id\": 9007199254740993, \"total\": 1.10}";
        open("topics/" + topic + "/write");

        browser.type("Key", "k1");
        browser.type("Value", json);
        browser.choose("Partition", "2");
        browser.click("Add a header");
        browser.type("Name of header 1", "source");
        browser.type("Value of header 1", "web", Keys.ENTER);

        browser.sees("Stored in partition 2 at offset 0");
        ConsumerRecord<byte[], byte[]> stored = Iterables.getOnlyElement(kafka.read(topic));
        assertThat(stored.partition()).isEqualTo(2);
        assertThat(text(stored.key())).isEqualTo("k1");
        assertThat(text(stored.value())).isEqualTo(json);
        assertThat(text(stored.headers().lastHeader("source").value())).isEqualTo("web");
    }

    @Test
    void writesAnEmptyValueAndATombstoneButNoBrokenJson() {
        String topic = kafka.newTopic(1);
        open("topics/" + topic + "/write");
        browser.clickAt("form .primary");
        browser.sees("at offset 0");

        browser.choose("Value format", "json");
        browser.type("Value", "1},{\"value\":2");
        browser.clickAt("form .primary");
        browser.sees("The value is not JSON");

        browser.clickAt("[name=tombstone]");
        browser.clickAt("form .primary");
        browser.sees("at offset 1");
        assertThat(kafka.readValues(topic)).containsExactly("", null);
    }

    @Test
    void theCurlCommandWritesTheSameRecord() throws Exception {
        Installed.program("curl");
        String topic = kafka.newTopic(1);
        String value = "it's \"$HOME\" `id` \\ and\nmore";
        open("topics/" + topic + "/write");
        browser.type("Value", value);

        browser.click("curl");

        Process shell = new ProcessBuilder("sh", "-c", browser.exactText(".command")).start();
        assertThat(shell.waitFor()).isZero();
        assertThat(kafka.readValues(topic)).containsExactly(value);
    }

    @Test
    void writesTheLinesOfADroppedFile() {
        String topic = kafka.newTopic(1);
        open("topics/" + topic + "/write");
        browser.sees("Drop a text or NDJSON file");

        browser.run("""
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([arguments[0]], 'notes.txt'));
                document.querySelector('.drop').dispatchEvent(new DragEvent('drop', {dataTransfer}));""", "\uFEFFone\r\n\r\ntwö\r\n");
        browser.click("Write the file");

        browser.sees("notes.txt to " + topic, "2 records stored");
        assertThat(kafka.readValues(topic)).containsExactly("one", "twö");
    }

    @Test
    void saysWhereAnNdjsonFileIsBrokenAndWhatWasStored() throws Exception {
        String topic = kafka.newTopic(1);
        Path file = Files.writeString(
                Scratch.directory("upload").resolve("EVENTS.NDJSON"), "{\"value\":1.10}\n{\"value\":\n");
        open("topics/" + topic + "/write");

        browser.chooseFile(file);
        browser.click("Write the file");

        browser.sees("Line 2", "(1 record stored)");
        assertThat(kafka.readValues(topic)).containsExactly("1.10");
    }
}
