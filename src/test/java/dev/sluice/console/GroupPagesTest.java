package dev.sluice.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Kafka;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

@QuarkusTest
class GroupPagesTest extends BrowserTest {
    private static final String LAG = ".figures dd";

    @Test
    void showsMembersAndLagAndResetsOffsets() throws Exception {
        String topic = kafka.newTopic(1);
        String group = Kafka.uniqueName("<b>billing & 100%");
        kafka.writeValues(topic, List.of("a", "b", "c"));

        try (KafkaConsumer<byte[], byte[]> member =
                kafka.newConsumer(Map.of("group.id", group, "enable.auto.commit", false))) {
            member.subscribe(List.of(topic));
            Browser.eventually()
                    .pollInSameThread()
                    .until(() -> !member.poll(Duration.ofMillis(100)).isEmpty());
            member.commitSync(Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(2)));

            open("groups");
            browser.type("Filter groups", group);
            browser.click(group);
            browser.sees(member.groupMetadata().memberId(), topic + ": 0");
            browser.shows(LAG, "1");
            browser.shows("button:disabled", "Reset offsets", "Delete group");
        }

        browser.click("Reset offsets");
        browser.click("Reset");
        browser.shows(LAG, "3");
        browser.shows(".chart[aria-label='Lag over time, now 3'] canvas", "");
        assertThat(kafka.admin()
                        .listConsumerGroupOffsets(group)
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .values())
                .extracting(OffsetAndMetadata::offset)
                .containsExactly(0L);

        browser.click("Delete group");
        browser.type("Type", group, Keys.ENTER);
        browser.shows("h1", "Groups");
        assertThat(kafka.admin().listGroups().all().get())
                .noneMatch(listed -> listed.groupId().equals(group));
    }
}
