package dev.sluice.access;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Map;
import java.util.Optional;

@ConfigMapping(prefix = "sluice.auth")
interface AccessConfig {
    enum Mode {
        KEYS,
        OIDC,
        NONE
    }

    /** May be left out only on loopback, where it means none. */
    Optional<Mode> mode();

    Map<String, Key> keys();

    /** What the roles in an OIDC token grant. */
    Map<String, Globs> roles();

    /** Host names, besides loopback's own, by which a service without keys may be called. */
    Optional<List<String>> allowedHosts();

    /** Whether metrics, which name topics and groups, can be read without credentials. */
    @WithDefault("false")
    boolean publicMetrics();

    interface Globs {
        Optional<List<Glob>> read();

        Optional<List<Glob>> write();

        Optional<List<Glob>> admin();

        /** Globs too, but of any characters, as group names are. */
        Optional<List<String>> groups();
    }

    interface Key extends Globs {
        String secret();
    }
}
