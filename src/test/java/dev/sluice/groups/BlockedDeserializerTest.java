package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(BlockedDeserializerTest.Profile.class)
class BlockedDeserializerTest extends ServiceTest {
    private static final String TOPIC = "stuck";
    private static final int MEMBERS = 12;

    public static class Profile implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(
                    "sluice.topics." + TOPIC + ".partitions",
                    "1",
                    "sluice.topics." + TOPIC + ".value-deserializer",
                    Stuck.class.getName());
        }
    }

    public static class Stuck implements Deserializer<String> {
        static final CountDownLatch ENTERED = new CountDownLatch(1);
        static final CountDownLatch RELEASED = new CountDownLatch(1);

        @Override
        public String deserialize(String topic, byte[] data) {
            ENTERED.countDown();
            Uninterruptibles.awaitUninterruptibly(RELEASED);
            return Kafka.text(data);
        }
    }

    @Test
    void itHoldsUpOnlyTheMembersOfItsTopic() {
        kafka.writeValues(TOPIC, List.of("late"));
        List<CompletableFuture<List<String>>> stuck = IntStream.range(0, MEMBERS)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> Client.of(api, "stuck-" + i, TOPIC).poll(), task -> new Thread(task).start()))
                .toList();
        try {
            await().atMost(Client.PATIENCE)
                    .until(() -> Stuck.ENTERED.getCount() == 0 && api.metric("sluice_groups_members") == MEMBERS);
            String other = kafka.newTopic(1);
            kafka.writeValues(other, List.of("prompt"));

            assertThat(Client.of(api, "other", other).poll()).containsExactly("prompt");
            assertThat(stuck).noneMatch(CompletableFuture::isDone);
        } finally {
            Stuck.RELEASED.countDown();
        }
        assertThat(stuck).allMatch(poll -> poll.join().equals(List.of("late")));
    }
}
