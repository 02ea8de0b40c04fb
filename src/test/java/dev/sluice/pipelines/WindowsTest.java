package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Kafka;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(ManyPipelines.class)
class WindowsTest extends PipelineServiceTest {
    private static final Instant NOON = Instant.parse("2024-05-01T12:00:00Z");

    private void write(String pipeline, Instant time, String line) {
        kafka.write(List.of(new ProducerRecord<>(pipeline + "-in", 0, time.toEpochMilli(), null, Kafka.bytes(line))));
    }

    private static Instant minute(int minute) {
        return NOON.plusSeconds(60L * minute);
    }

    @Test
    void countsInWindowsUntilTheirGraceIsOver() {
        write("trend", minute(1), "tea tea toast");
        write("trend", Instant.now().plus(Duration.ofMinutes(50)), "future");
        write("trend", minute(5), "toast toast cake");
        write("trend", minute(4), "tea");
        write("trend", minute(11), "cake");
        write("trend", minute(2), "tea late");

        Counts counts = caughtUp("trend");

        assertThat(counts.top("to=" + minute(5)).entrySet())
                .containsExactly(Map.entry("tea", 3L), Map.entry("toast", 1L));
        assertThat(counts.top("from=" + minute(5) + "&to=" + minute(15))).isEqualTo(Map.of("cake", 2L, "toast", 2L));
        assertThat(counts.top("from=" + NOON.toEpochMilli() + "&prefix=to")).isEqualTo(Map.of("toast", 3L));
        assertThat(counts.top("from=-1h")).isEqualTo(Map.of("future", 1L));
        assertThat(counts.query("/Toast?from=" + minute(2) + "&to=" + minute(6)).text())
                .isEqualTo("{\"word\":\"toast\",\"count\":3,\"from\":\"%s\",\"to\":\"%s\"}", NOON, minute(10));
        assertThat(counts.of("tea")).isEqualTo(4);
        assertThat(counts.view().at("/skips/late").asLong()).isEqualTo(1);
    }

    @Test
    void deletesWindowsPastTheRetentionAndKeepsTheTotals() {
        write("expiry", minute(0), "old older oldest both");
        assertThat(caughtUp("expiry").top("from=0")).hasSize(4);

        write("expiry", minute(30), "both");

        Counts counts = caughtUp("expiry");
        assertThat(counts.top("from=0")).isEqualTo(Map.of("both", 1L));
        assertThat(counts.query("?from=0").ok().path("from").asText())
                .isEqualTo(minute(20).toString());
        assertThat(counts.of("both")).isEqualTo(2);
        assertThat(kafka.read("sluice-expiry-1-counts-changelog"))
                .filteredOn(change -> change.value() == null)
                .hasSize(4);
    }

    @Test
    void namesAWrongTime() {
        Counts counts = new Counts(api, "trend");

        counts.query("?from=yesterday").expectProblem(400, "invalid-request", "from", "yesterday");
        counts.query("?from=-").expectProblem(400, "invalid-request", "from");
        counts.query("?from=9&to=3").expectProblem(400, "invalid-request", "before");
    }
}
