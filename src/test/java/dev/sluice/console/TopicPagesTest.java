package dev.sluice.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Kafka;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

@QuarkusTest
class TopicPagesTest extends BrowserTest {
    @Test
    void listsFiltersAndOpensTopicsByKeyboard() {
        String topic = kafka.newTopic(2);
        kafka.writeValues(topic, List.of("a", "b", "c"));
        open("");
        browser.sees("Partitions");

        browser.press("/", topic);
        browser.shows("tbody td:not(:last-child)", topic, "2", "1", "3");
        assertThat(browser.view()).endsWith("?filter=" + topic);

        browser.run("document.querySelector('th:last-child button').focus()");
        browser.press(Keys.TAB, Keys.ENTER);
        browser.sees("2 partitions · 3 records");
    }

    @Test
    void createsConfiguresAndDeletesATopic() throws Exception {
        String topic = Kafka.uniqueName("made");
        open("topics");
        browser.click("New topic");
        browser.type("Name", topic);
        browser.type("Partitions", "2", Keys.ENTER);
        browser.sees("No records yet");
        assertThat(kafka.endOffsets(topic)).hasSize(2);

        browser.click("Settings");
        browser.click("retention.ms");
        browser.type("Value", "3600000", Keys.ENTER);
        browser.sees("3600000 1 h set on this topic");
        assertThat(config(topic, "retention.ms")).isEqualTo("3600000");

        browser.click("Add partitions");
        browser.click("Add");
        browser.sees("3 partitions");

        browser.click("Delete topic");
        browser.shows("dialog button:disabled", "Delete");
        browser.type("Type", topic, Keys.ENTER);
        browser.shows("h1", "Topics");
        Browser.eventually()
                .untilAsserted(() ->
                        assertThat(kafka.admin().listTopics().names().get()).doesNotContain(topic));
    }

    @Test
    void showsTheMessagesOfTheApi() {
        String taken = kafka.newTopic(1);
        open("topics");
        browser.click("New topic");
        browser.type("Name", taken, Keys.ENTER);
        browser.shows(
                "dialog [role=alert]",
                api.post("/api/topics", Map.of("name", taken))
                        .expect(409)
                        .path("detail")
                        .asText());

        open("topics/never-made");
        browser.shows(
                "[role=alert] span",
                api.get("/api/topics/never-made").expect(404).path("detail").asText());
    }

    @Test
    void fitsAPhoneAndFollowsTheDarkTheme() {
        String topic = kafka.newTopic(Kafka.uniqueName("long".repeat(30)), 1, Map.of());
        kafka.writeValues(topic, List.of("wide".repeat(200)));
        browser.emulate(
                "setDeviceMetricsOverride",
                Map.of("width", 360, "height", 700, "deviceScaleFactor", 1, "mobile", false));
        browser.emulate(
                "setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
        try {
            open("topics/" + topic);
            Map.of("Records", "widewide", "Write", "One record", "Settings", "cleanup.policy")
                    .forEach((tab, text) -> {
                        browser.click(tab);
                        browser.sees(text);
                        assertThat((Long) browser.run("return document.documentElement.scrollWidth"))
                                .as(tab)
                                .isLessThanOrEqualTo(360);
                    });
            assertThat(browser.run("return getComputedStyle(document.body).backgroundColor"))
                    .isEqualTo("rgb(15, 22, 26)");
        } finally {
            browser.emulate("clearDeviceMetricsOverride", Map.of());
            browser.emulate("setEmulatedMedia", Map.of());
        }
    }

    private String config(String topic, String name) throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return kafka.admin()
                .describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get(name)
                .value();
    }
}
