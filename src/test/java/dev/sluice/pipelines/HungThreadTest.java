package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
@QuarkusTest
@TestProfile(HungThreadTest.Impatient.class)
class HungThreadTest extends PipelineServiceTest {
    public static class Impatient implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            Map<String, String> settings = new HashMap<>(Counts.settings("hung", "word-count", "hung-in", "hung-out"));
            settings.put("sluice.topics.\"hung-out\".key-serializer", PickySerializer.class.getName());
            settings.put("kafka-streams.max.poll.interval.ms", "15000");
            return settings;
        }
    }

    @Test
    void aThreadThatHangsFailsItsPipeline() {
        kafka.writeValues("hung-in", List.of("hang"));

        try {
            await().atMost(Counts.PATIENCE)
                    .untilAsserted(() -> assertThat(api.get("/q/health/group/pipelines")
                                    .expect(503)
                                    .toString())
                            .contains("has not polled for 15 s"));
        } finally {
            PickySerializer.LET_GO.countDown();
        }

        new Counts(api, "hung").awaitExactly(Map.of("hang", 1L));
    }
}
