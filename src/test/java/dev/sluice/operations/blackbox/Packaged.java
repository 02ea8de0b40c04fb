package dev.sluice.operations.blackbox;

import dev.sluice.operations.Tour;
import io.quarkus.test.junit.QuarkusTestProfile;
import java.util.Map;

/** The one profile of the black-box tests, so that they share a start of the jar or the executable. */
public class Packaged implements QuarkusTestProfile {
    @Override
    public Map<String, String> getConfigOverrides() {
        return Tour.SETTINGS;
    }
}
