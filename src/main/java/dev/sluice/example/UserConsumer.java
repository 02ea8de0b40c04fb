package dev.sluice.example;

import io.quarkus.arc.profile.IfBuildProfile;
import io.quarkus.logging.Log;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.jspecify.annotations.Nullable;

/** Remembers the users that it has received since the last reload. */
@ApplicationScoped
@IfBuildProfile("dev")
public class UserConsumer {
    private final Map<Long, User> received = new ConcurrentHashMap<>();

    /** Null is a tombstone, or a record that is no user. */
    @Incoming("users-in")
    public void receive(@Nullable User user) {
        if (user != null) {
            Log.infof("Received user %d", user.id());
            received.put(user.id(), user);
        }
    }

    Optional<User> find(long id) {
        return Optional.ofNullable(received.get(id));
    }
}
