package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Api;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TailTest extends ServiceTest {
    @Test
    void deliversWhatIsThereAndThenWhatArrives() throws IOException {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, List.of("before"));

        try (EventSource tail = new EventSource(api, records(topic))) {
            assertThat(tail.values(1)).containsExactly("before");
            kafka.writeValues(topic, List.of("two\nlines", "{\r\n\"a\":\n\n1}"));

            assertThat(tail.values(1)).containsExactly("two\nlines");
            assertThat(tail.next().data().get("value")).hasToString("{\"a\":1}");
        }
    }

    @Test
    void reconnectsAtAnyEventWithoutAGapOrARepeat() throws IOException {
        String topic = kafka.newTopic(3);
        List<String> seen = new ArrayList<>();
        Api resuming = api;
        for (int round = 0; round < 5; round++) {
            try (EventSource tail = new EventSource(resuming, records(topic) + "?from=latest")) {
                String prefix = round + "-";
                kafka.write(IntStream.range(0, 30)
                        .mapToObj(number ->
                                new ProducerRecord<>(topic, number % 3, (byte[]) null, Kafka.bytes(prefix + number)))
                        .toList());
                seen.addAll(tail.values(round < 4 ? 10 : 105));
                EventSource.Event last = tail.next();
                seen.add(last.data().get("value").asText());
                resuming = api.withHeader("Last-Event-ID", last.id());
            }
        }

        assertThat(seen).containsExactlyInAnyOrderElementsOf(kafka.readValues(topic));
    }

    @Test
    void aClientThatStopsReadingHoldsUpNobodyAndMissesNothing() throws IOException {
        String topic = kafka.newTopic(1);
        List<String> values = IntStream.range(0, 20_000)
                .mapToObj(number -> number + "x".repeat(1_000))
                .toList();

        try (EventSource stalled = new EventSource(api, records(topic));
                EventSource quick = new EventSource(api, records(topic))) {
            kafka.writeValues(topic, values);

            assertThat(quick.values(values.size())).isEqualTo(values);
            assertThat(stalled.values(values.size())).isEqualTo(values);
        }
    }

    @Test
    void filtersAndFollowsAddedPartitions() throws IOException {
        String topic = kafka.newTopic(1);

        try (EventSource tail = new EventSource(api, records(topic) + "?contains=tea")) {
            kafka.writeValues(topic, List.of("coffee", "green tea"));
            assertThat(tail.values(1)).containsExactly("green tea");
            api.send("PATCH", "/api/topics/" + topic, Map.of("partitions", 2)).ok();
            api.post(records(topic) + "?partition=1", "text/plain", "milk\nblack tea")
                    .ok();

            assertThat(tail.values(1)).containsExactly("black tea");
        }
    }

    @Test
    void beginsWithAHeartbeatThatKeepsItsPlace() throws IOException {
        String topic = kafka.newTopic(1);
        List<String> heartbeat;
        try (EventSource tail = new EventSource(api, records(topic) + "?from=latest")) {
            heartbeat = tail.block();
        }
        kafka.writeValues(topic, List.of("meanwhile"));

        try (EventSource tail = new EventSource(
                api.withHeader("Last-Event-ID", heartbeat.get(1).substring(4)), records(topic) + "?from=latest")) {
            assertThat(tail.values(1)).containsExactly("meanwhile");
        }
    }

    @Test
    void endsWithAProblemWhenTheTopicIsDeleted() throws IOException {
        String topic = kafka.newTopic(1);

        try (EventSource tail = new EventSource(api, records(topic))) {
            api.delete("/api/topics/" + topic);

            EventSource.Event last = tail.next();
            assertThat(List.of(last.type(), last.data().get("code").asText()))
                    .containsExactly("problem", "topic-not-found");
            assertThatThrownBy(tail::next).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void getsNoRecordOfATopicThatWasCreatedAgain() throws IOException {
        String topic = kafka.newTopic(1);
        try (EventSource tail = new EventSource(api, records(topic))) {
            tail.block();

            kafka.recreate(topic);
            kafka.writeValues(topic, List.of("new"));

            assertThat(tail.next().data().path("code").asText()).isIn("cursor-expired", "topic-not-found");
        }
    }

    @Test
    void tellsWhatRetentionTookAndGoesOn() throws IOException {
        String topic = kafka.newTopic(1);
        String cursor = api.get(records(topic)).ok().get("cursor").asText();
        kafka.writeValues(topic, List.of("a", "b", "c"));
        kafka.trim(topic, 0, 2);

        try (EventSource tail = new EventSource(api, records(topic) + "?cursor=" + cursor)) {
            assertThat(tail.next().data()).hasToString("{\"missed\":2}");
            assertThat(tail.values(1)).containsExactly("c");
        }
    }

    @Test
    void aMissingTopicIsAPlainProblem() {
        api.withHeader("Accept", "text/event-stream").get(records("missing")).expectProblem(404, "topic-not-found");
    }
}
