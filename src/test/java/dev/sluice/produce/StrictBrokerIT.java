package dev.sluice.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes to a broker that refuses records, hides the configs of some topics, and is short with transactions. */
class StrictBrokerIT {
    private static final String HIDDEN = "hidden";
    private static final String IN_MICROSECONDS = "\"timestamp\":1700000000000000";
    private static final String[] MODES = {"mode=sync", "mode=callback", "mode=async"};

    private static LocalBroker broker;
    private static Kafka kafka;
    private static PackagedService service;
    private static Api api;

    @BeforeAll
    static void start() {
        broker = LocalBroker.start(Brokers.clean()
                .with(Map.of(
                        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "allow.everyone.if.no.acl.found", "true",
                        "log.message.timestamp.after.max.ms", "3600000",
                        "transaction.max.timeout.ms", "30000",
                        "transactional.id.expiration.ms", "2000",
                        "transaction.remove.expired.transaction.cleanup.interval.ms", "200")));
        kafka = new Kafka(broker.address());
        Futures.getUnchecked(kafka.admin()
                .createAcls(List.of(
                        onHiddenTopics(AclOperation.ALL, AclPermissionType.ALLOW),
                        onHiddenTopics(AclOperation.DESCRIBE_CONFIGS, AclPermissionType.DENY)))
                .all());
        service = PackagedService.start(Map.of("kafka.bootstrap.servers", broker.address()));
        api = service.api();
    }

    private static AclBinding onHiddenTopics(AclOperation operation, AclPermissionType permission) {
        return new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, HIDDEN, PatternType.PREFIXED),
                new AccessControlEntry("User:*", "*", operation, permission));
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
        broker.kill();
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", HIDDEN})
    void aBadTimestampFailsOnlyItsOwnWriter(String kind) {
        String topic = kafka.newTopic(Kafka.uniqueName(kind), 2, Map.of());
        try (Writers good = new Writers(api, topic, 2, MODES)) {
            good.awaitRounds(5);
            for (int round = 0; round < 60; round++) {
                JsonNode problem = api.post(
                                records(topic) + (round % 2 == 0 ? "" : "?mode=async"),
                                "{\"records\":[{\"value\":1},{\"value\":2," + IN_MICROSECONDS + "},{\"value\":3}]}")
                        .expectProblem(400, "invalid-record", "imestamp");
                assertThat(problem.get("index").asInt()).isEqualTo(1);
            }
            good.assertAllStored(kafka);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            message.timestamp.before.max.ms | 600000  | 400 | 1     | "key":"k","timestamp":1
            cleanup.policy                  | compact | 400 | 1     | "key":null
            max.message.bytes               | 10000   | 413 | 20000 | "key":"k"
            """)
    void aConfigThatHasJustChangedFailsOnlyTheWriterWhoBreaksIt(
            String config, String value, int status, int length, String fields) {
        String topic = kafka.newTopic(1);
        String body = "{\"records\":[{\"key\":\"\",\"value\":\"\"},{\"value\":\"" + "x".repeat(length) + "\"," + fields
                + "},{\"key\":\"\",\"value\":\"\"}]}";
        try (Writers good = new Writers(api, topic, 1, MODES)) {
            good.awaitRounds(5);
            var changed = kafka.admin()
                    .incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, topic),
                            List.of(new AlterConfigOp(new ConfigEntry(config, value), AlterConfigOp.OpType.SET))))
                    .all();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        Reply reply = api.post(records(topic), body);
                        return reply.status() != 200
                                && reply.expect(status).get("index").asInt() == 1
                                && reply.json().get("written").asInt() == 0;
                    });
            Futures.getUnchecked(changed);
            good.assertAllStored(kafka);
        }
    }

    @Test
    void theRestOfARefusedBatchIsStoredInOrder() {
        String topic = kafka.newTopic(Kafka.uniqueName(HIDDEN), 1, Map.of("cleanup.policy", "compact"));
        double lostBefore = api.metric("sluice_writes_lost_total");
        String body = IntStream.range(0, 20_000)
                .mapToObj(number -> "{\"value\":" + number + (number % 1_000 == 500 ? "" : ",\"key\":" + number) + "}")
                .collect(Collectors.joining(",", "{\"records\":[", "]}"));

        api.post(records(topic) + "?mode=async", body).expect(202);

        await().atMost(Duration.ofMinutes(1)).until(() -> api.metric("sluice_writes_lost_total") > lostBefore);
        assertThat(api.metric("sluice_writes_lost_total") - lostBefore).isEqualTo(20);
        assertThat(kafka.readValues(topic))
                .isEqualTo(IntStream.range(0, 20_000)
                        .filter(number -> number % 1_000 != 500)
                        .mapToObj(String::valueOf)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"open,sync,Line 9000", "open,async,Line 9000", "hidden,sync,Line 9000", "hidden,async,Line 9000"})
    void aStreamIsStoredUpToTheLineWithABadTimestamp(String kind, String mode, String place) {
        String topic = kafka.newTopic(Kafka.uniqueName(kind), 3, Map.of());
        String body = IntStream.rangeClosed(1, 20_000)
                .mapToObj(line ->
                        "{\"key\":%d,\"value\":%d%s}".formatted(line, line, line == 9_000 ? "," + IN_MICROSECONDS : ""))
                .collect(Collectors.joining("\n"));

        JsonNode problem = api.post(records(topic) + "?mode=" + mode, "application/x-ndjson", body)
                .expectProblem(400, "invalid-record", place, "imestamp");

        assertThat(problem.get("writtenIndexes")).hasToString("[{\"from\":0,\"to\":8998}]");
        assertThat(kafka.readValues(topic).stream().map(Integer::valueOf).sorted())
                .isEqualTo(IntStream.range(1, 9_000).boxed().toList());
    }

    @Test
    void aStreamIsStoredUpToTheLineThatIsTooLargeForAHiddenLimit() {
        String topic = kafka.newTopic(Kafka.uniqueName(HIDDEN), 3, Map.of("max.message.bytes", "5000"));

        api.post(records(topic), "text/plain", "a\n".repeat(3_000) + "x".repeat(6_000) + "\nb".repeat(3_000))
                .expectProblem(413, "record-too-large", "Line 3001");

        assertThat(kafka.readValues(topic)).hasSize(3_000).containsOnly("a");
    }

    @Test
    void aRefusalSaysWhichRecordsAreStoredAndCountsOnlyTheirBytes() {
        String topic = kafka.newTopic(Kafka.uniqueName(HIDDEN), 2, Map.of());
        String body = "{\"records\":[{\"value\":\"new\",\"partition\":1},{\"value\":\"refused\",\"partition\":0,"
                + IN_MICROSECONDS + "}]}";
        api.post(records(topic) + "?atomic=true", body).expectProblem(400, "invalid-record", "Record 1");
        double before = api.metric("sluice_writes_bytes_total");

        JsonNode problem = api.post(records(topic), body).expectProblem(400, "invalid-record", "Record 1");

        assertThat(problem.get("writtenIndexes")).hasToString("[{\"from\":0,\"to\":0}]");
        assertThat(api.metric("sluice_writes_bytes_total") - before).isEqualTo("new".length());
        await().untilAsserted(() -> assertThat(kafka.readValues(topic)).containsExactly("new"));
    }

    @Test
    void anAtomicWriteFitsTheBrokersTimeoutAndOutlivesItsTransactionalId() {
        String topic = kafka.newTopic(1);
        api.post(records(topic) + "?atomic=true", "text/plain", "first").ok();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> kafka.admin().listTransactions().all().get().isEmpty());
        api.post(records(topic) + "?atomic=true", "text/plain", "second").ok();

        await().untilAsserted(() -> assertThat(kafka.readValues(topic)).containsExactly("first", "second"));
    }

    @Test
    void aWriteToATopicThatHasJustBeenDeletedIs404() {
        String topic = kafka.newTopic(1);
        api.post(records(topic), "text/plain", "first").ok();

        var deleted = kafka.admin().deleteTopics(List.of(topic)).all();
        Reply reply;
        do {
            reply = api.post(records(topic), "text/plain", "more");
        } while (reply.status() == 200 && !deleted.isCompletedExceptionally());

        reply.expectProblem(404, "topic-not-found", topic);
    }

    private static String records(String topic) {
        return "/api/topics/" + topic + "/records";
    }
}
