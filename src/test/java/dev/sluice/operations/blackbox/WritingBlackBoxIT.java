package dev.sluice.operations.blackbox;

import dev.sluice.produce.WritingTest;
import io.quarkus.test.junit.QuarkusIntegrationTest;
import io.quarkus.test.junit.TestProfile;

@QuarkusIntegrationTest
@TestProfile(Packaged.class)
class WritingBlackBoxIT extends WritingTest {}
