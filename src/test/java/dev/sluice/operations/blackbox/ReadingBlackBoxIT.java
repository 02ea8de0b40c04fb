package dev.sluice.operations.blackbox;

import dev.sluice.read.ReadingTest;
import io.quarkus.test.junit.QuarkusIntegrationTest;
import io.quarkus.test.junit.TestProfile;

@QuarkusIntegrationTest
@TestProfile(Packaged.class)
class ReadingBlackBoxIT extends ReadingTest {}
