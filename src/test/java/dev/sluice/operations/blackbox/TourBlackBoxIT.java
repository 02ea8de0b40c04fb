package dev.sluice.operations.blackbox;

import dev.sluice.operations.Tour;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusIntegrationTest;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import org.junit.jupiter.api.Test;

@QuarkusIntegrationTest
@TestProfile(Packaged.class)
class TourBlackBoxIT extends ServiceTest {
    @Test
    void everyFeatureWorks() throws IOException {
        new Tour(api, kafka).take();
    }
}
