package dev.sluice.listener;

import static dev.sluice.listener.Pushes.patiently;
import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.MoreCollectors;
import dev.sluice.cluster.InternalNames;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(OwnTargetTest.Profile.class)
class OwnTargetTest extends ServiceTest {
    public static class Profile implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(
                    "sluice.listener.topics", "numbers, large",
                    "sluice.listener.group", "adders",
                    "sluice.listener.target", "adder",
                    "sluice.listener.dead-letter-topic", "refused",
                    "mp.messaging.incoming.listener.metadata.max.age.ms", "300");
        }
    }

    @Singleton
    @Identifier("adder")
    static class Adder implements ListenerTarget {
        final List<Integer> numbers = new CopyOnWriteArrayList<>();
        volatile boolean databaseDown;

        @Override
        public void deliver(String consumer, List<ConsumerRecord<byte[], byte[]>> records) throws Outage {
            if (databaseDown) {
                throw new Outage("The database is down");
            }
            numbers.addAll(records.stream()
                    .map(record -> Integer.parseInt(Kafka.text(record.value())))
                    .toList());
        }
    }

    @Inject
    @Identifier("adder")
    Adder adder;

    @Inject
    InternalNames internalNames;

    @BeforeEach
    void createASmallDeadLetterTopic() {
        if (!kafka.companion().topics().list().contains("refused")) {
            kafka.newTopic("refused", 1, Map.of("max.message.bytes", "10000"));
        }
    }

    @Test
    void anOutageIsRetriedAndAnyOtherExceptionRejects() {
        adder.databaseDown = true;
        kafka.writeValues(kafka.newTopic("numbers", 1, Map.of()), List.of("1", "two", "3"));
        Pushes.awaitTrouble(api, "The database is down");
        adder.databaseDown = false;

        patiently().until(() -> Pushes.committed(kafka, "adders", "numbers") == 3);
        assertThat(adder.numbers).containsExactly(1, 3);
        ConsumerRecord<byte[], byte[]> letter = letterFrom("numbers");
        assertThat(letter.value()).isEqualTo(bytes("two"));
        assertThat(Pushes.headers(letter).get("sluice.dead-letter.reason")).contains("NumberFormatException");
    }

    @Test
    void aRecordThatTheDeadLetterTopicCannotHoldLeavesAPointer() {
        kafka.writeValues(kafka.newTopic("large", 1, Map.of()), List.of("x".repeat(50_000)));

        patiently().until(() -> Pushes.committed(kafka, "adders", "large") == 1);
        ConsumerRecord<byte[], byte[]> letter = letterFrom("large");
        assertThat(letter.key()).isEqualTo(bytes("large/0/0"));
        assertThat(Pushes.headers(letter)).containsEntry("sluice.dead-letter.omitted", "record-too-large");
    }

    @Test
    void aPatternLeavesOutExactlyTheInternalTopicsAndTheDeadLetters() {
        Pattern everything =
                Pattern.compile(Subscription.fenced("x|.*", "sluice", internalNames.of(""), "sluice-dead"));
        List<String> parts =
                List.of("sluice", "sluice-", "-", "_", "internal-", "changelog", "-repartition", "dead", "x");
        for (List<String> name : Lists.cartesianProduct(parts, parts, parts)) {
            for (int length = 1; length <= name.size(); length++) {
                String topic = String.join("", name.subList(0, length));
                assertThat(everything.matcher(topic).matches())
                        .as(topic)
                        .isEqualTo(!internalNames.isInternalTopic(topic) && !topic.equals("sluice-dead"));
            }
        }
    }

    private ConsumerRecord<byte[], byte[]> letterFrom(String topic) {
        return kafka.read("refused").stream()
                .filter(letter -> topic.equals(Pushes.headers(letter).get("sluice.dead-letter.topic")))
                .collect(MoreCollectors.onlyElement());
    }
}
