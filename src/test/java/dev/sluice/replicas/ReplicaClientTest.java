package dev.sluice.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.vertx.core.http.HttpMethod;
import jakarta.inject.Inject;
import java.time.Duration;
import org.apache.kafka.streams.state.HostInfo;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ReplicaClientTest extends ServiceTest {
    @Inject
    Replicas replicas;

    @Inject
    ReplicaClient client;

    @Test
    void reachesAReplicaByItsStreamsEndpoint() {
        HostInfo endpoint = HostInfo.buildFromEndpoint(replicas.streamsEndpoint());

        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(client.call(endpoint, get("/api/cluster"))
                                .join()
                                .bodyOrThrow()
                                .toString())
                        .isEqualTo(api.get("/api/cluster").text()));
        assertThat(replicas.isSelf(endpoint)).isTrue();
        assertThatThrownBy(client.call(endpoint, get("/api/nothing")).join()::bodyOrThrow)
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.code()).isEqualTo(ErrorCode.NOT_FOUND));
    }

    @Test
    void callsNoAddressThatWasNotAnnounced() {
        HostInfo listening = new HostInfo(api.base().getHost(), api.base().getPort());

        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThatThrownBy(client.call(listening, get("/api/cluster"))::join)
                        .hasMessageContaining("is not running"));
    }

    private static ReplicaCall get(String uri) {
        return new ReplicaCall(HttpMethod.GET, uri, null, null, Duration.ofSeconds(30));
    }
}
