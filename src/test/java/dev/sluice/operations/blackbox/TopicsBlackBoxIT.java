package dev.sluice.operations.blackbox;

import dev.sluice.topics.TopicsTest;
import io.quarkus.test.junit.QuarkusIntegrationTest;
import io.quarkus.test.junit.TestProfile;

@QuarkusIntegrationTest
@TestProfile(Packaged.class)
class TopicsBlackBoxIT extends TopicsTest {}
