package dev.sluice.example;

import io.quarkus.arc.profile.IfBuildProfile;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.jspecify.annotations.Nullable;

/** Sends users to Kafka, and shows those that have come back. */
@Path("/users")
@IfBuildProfile("dev")
public class UserResource {
    private final Emitter<User> emitter;
    private final UserConsumer consumer;

    UserResource(@Channel("users-out") Emitter<User> emitter, UserConsumer consumer) {
        this.emitter = emitter;
        this.consumer = consumer;
    }

    /** Answers when the broker has the record. */
    @POST
    public CompletionStage<Void> send(@Nullable User user) {
        if (user == null) {
            throw new BadRequestException();
        }
        return emitter.send(user);
    }

    @GET
    @Path("/{id}")
    public User received(long id) {
        return consumer.find(id).orElseThrow(NotFoundException::new);
    }
}
