package dev.sluice.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The console of the packaged service, with keys and pipelines. */
class ConsoleIT {
    private static final String STARTER_SOURCE = "streams-plaintext-input";
    private static final String OWNER = "öwner-s3cret";
    private static final String MAKER = "maker-s3cret";
    private static final String READER = "reader-s3cret";

    private static LocalBroker broker;
    private static Kafka kafka;
    private static PackagedService service;
    private static Browser browser;

    /** Not before all tests, where a missing browser would not count them as skipped. */
    @BeforeEach
    void start() throws Exception {
        if (browser != null) {
            return;
        }
        browser = new Browser();
        broker = LocalBroker.start(Brokers.clean());
        kafka = new Kafka(broker.address());
        kafka.newTopic("shop-orders", 1, Map.of());
        Path settings = Files.writeString(Scratch.directory("console").resolve("console.properties"), """
                sluice.auth.mode=keys
                sluice.auth.keys.owner.secret=%s
                sluice.auth.keys.owner.read=*
                sluice.auth.keys.owner.write=*
                sluice.auth.keys.maker.secret=%s
                sluice.auth.keys.maker.read=made-*
                sluice.auth.keys.maker.admin=made-*
                sluice.auth.keys.reader.secret=%s
                sluice.auth.keys.reader.read=shop-*
                sluice.auth.keys.reader.groups=(c++)*
                sluice.pipelines.books.type=word-count
                sluice.pipelines.books.source=%s
                sluice.pipelines.books.target=book-counts
                sluice.pipelines.recent.type=word-count
                sluice.pipelines.recent.source=chat
                sluice.pipelines.recent.target=chat-counts
                sluice.pipelines.recent.window=1h
                sluice.pipelines.wrong.type=juggler
                """.formatted(
                        OWNER, MAKER, READER, STARTER_SOURCE));
        service = PackagedService.start(
                Map.of("kafka.bootstrap.servers", broker.address(), "smallrye.config.locations", settings.toString()));
    }

    @AfterEach
    void leavePage() {
        if (browser != null) {
            browser.leave();
        }
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable started : Arrays.asList(browser, service, kafka, broker)) {
            if (started != null) {
                started.close();
            }
        }
    }

    @Test
    void signsInAndOffersOnlyWhatTheKeyMayDo() {
        signIn("guess", "");
        browser.shows("[role=alert]", "The key is not known");

        browser.type("Key", READER, Keys.ENTER);
        browser.shows("tbody a", "shop-orders");
        browser.shows(".page-head button", "curl");

        browser.click("curl");
        assertThat(browser.exactText(".command")).contains("Bearer $SLUICE_KEY").doesNotContain(READER);
        browser.click("Close");

        browser.click("shop-orders");
        browser.shows("main .tabs a", "Records", "Settings");
        browser.click("Settings");
        browser.sees("cleanup.policy");
        browser.shows("main .card-head button, tbody button", "curl");

        browser.click("Sign out");
        browser.shows("h1", "Sign in");
    }

    @Test
    void offersToChangeOnlyTheGroupsThatTheKeyIsGranted() throws Exception {
        var offsets = Map.of(new TopicPartition("shop-orders", 0), new OffsetAndMetadata(0));
        for (String group : List.of("(c++) team", "other team")) {
            kafka.admin().alterConsumerGroupOffsets(group, offsets).all().get();
        }
        signIn(READER, "groups");

        browser.click("other team");
        browser.sees("No members");
        browser.shows(".page-head button", "curl");

        browser.click("Groups");
        browser.click("(c++) team");
        browser.shows(".page-head button", "curl", "Reset offsets", "Delete group");
    }

    @Test
    void aFirstVisitCountsPastedTextAndAFile() throws Exception {
        signIn(OWNER, "");

        browser.type("Text to count", "The cat and the hat");
        browser.click("Count the words");
        browser.shows(".bars > li > :not(.bar)", "the", "2", "and", "1", "cat", "1", "hat", "1");

        browser.chooseFile(Files.writeString(Scratch.directory("book").resolve("book.txt"), "cat\n".repeat(1000)));
        browser.shows(".bars > :first-child > :not(.bar)", "cat", "1,001");
        assertThat(kafka.readValues(STARTER_SOURCE)).hasSize(1001);

        browser.click("Pipelines");
        browser.shows(".node.topic a", STARTER_SOURCE, "book-counts", "chat", "chat-counts");
        browser.shows(".node.pipeline .tag", "running", "running", "failed");
    }

    @Test
    void saysWhatIsWrongWithAPipelinesSettings() {
        signIn(OWNER, "pipelines");
        browser.clickAt("a[href$='/wrong']");

        browser.shows(".page-head p", "failed");
        assertThat(browser.exactText(".note.bad")).contains("sluice.pipelines.wrong.type", "juggler");
        browser.shows("main .card");
    }

    @Test
    void followsAPipelineFromItsMakingToItsEnd() {
        Api maker = service.api().withHeader("Authorization", "Bearer " + MAKER);
        String made = "/api/pipelines/made";
        String definition =
                "{'type':'line-split','source':'made-in','target':'made-out','field':'/text'%s}".replace('\'', '"');
        kafka.writeValues(kafka.newTopic("made-in", 1, Map.of()), List.of("{\"text\":\"fine\"}", "<b>no JSON"));
        signIn(OWNER, "pipelines");
        browser.sees("3 pipelines");

        maker.send("PUT", made, definition.formatted("")).expect(201);
        browser.clickAt("a[href$='/made']");
        browser.shows("[aria-label='Dead letters'] td", "made-in 0:1", "The value is not JSON", "<b>no JSON");
        browser.sees("made.split");

        maker.send("PUT", made, definition.formatted(",\"enabled\":false")).ok();
        browser.shows(".page-head .tag.plain", "paused");

        maker.delete(made).expect(204);
        browser.click("Go to the pipelines");
        browser.shows(".node.pipeline strong", "books", "recent", "wrong");
    }

    @Test
    void looksUpAWordWithItsTrend() {
        kafka.writeValues("chat", List.of("hello hello help", "world"));
        signIn(OWNER, "pipelines/recent");

        browser.type("Starting with", "hel");
        browser.choose("Period", "Last 12 h");
        browser.shows(".bars a", "hello", "help");
        browser.click("hello");

        browser.shows(".lookup", "hello 2");
        browser.shows(".chart[aria-label^='Count in 1 h'] canvas", "");
        browser.type("Word", "WORLD");
        browser.shows(".lookup", "world 1");
    }

    @Test
    @Tag("long")
    void aTailGoesOnWithoutAGapAfterARestart() {
        String topic = kafka.newTopic(1);
        signIn(OWNER, "topics/" + topic + "/records?live=true");
        browser.shows(".status .tag", "live");
        kafka.writeValues(topic, List.of("before"));
        browser.shows("summary .value", "before");

        service.stop();
        browser.sees("Sluice cannot be reached");
        kafka.writeValues(topic, List.of("meanwhile"));
        service = service.relaunch().awaitReady();

        browser.shows("summary .value", "meanwhile", "before");
        browser.shows("[role=alert]");
    }

    private static void signIn(String key, String view) {
        browser.open(service.api(), view);
        browser.type("Key", key, Keys.ENTER);
    }
}
