package dev.sluice.access;

import dev.sluice.operations.Tour;
import dev.sluice.testing.Api;
import io.quarkus.test.junit.QuarkusTestProfile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A service in keys mode, with what a {@link Tour} needs. Each key's secret is its name and a suffix. */
public class Keys implements QuarkusTestProfile {
    public static final String SUFFIX = "-s3cret:4f9a";

    public static Api as(String key, Api api) {
        return api.withHeader("Authorization", "Bearer " + key + SUFFIX);
    }

    @Override
    public Map<String, String> getConfigOverrides() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "sluice.auth.mode", "keys",
                "sluice.auth.keys.root.read", "*",
                "sluice.auth.keys.root.write", "*",
                "sluice.auth.keys.root.admin", "*",
                "sluice.auth.keys.reader.read", "shop-*, s*",
                "sluice.auth.keys.writer.write", "shop-*",
                "sluice.auth.keys.keeper.admin", "shop-*",
                "sluice.auth.keys.outsider.read", "other-*",
                "sluice.auth.keys.outsider.write", "other-*",
                "sluice.auth.keys.outsider.admin", "other-*"));
        for (String key : List.of("root", "reader", "writer", "keeper", "outsider")) {
            settings.put("sluice.auth.keys." + key + ".secret", key + SUFFIX);
        }
        for (String key : List.of("root", "writer", "keeper", "outsider")) {
            settings.put("sluice.auth.keys." + key + ".groups", "*");
        }
        settings.put("sluice.auth.keys.reader.groups", "shop-*, caisse (é):?");
        settings.putAll(Tour.SETTINGS);
        return settings;
    }
}
