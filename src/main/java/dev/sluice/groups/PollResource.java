package dev.sluice.groups;

import dev.sluice.access.Access;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.groups.fetch.Charge;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/groups")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Groups")
public class PollResource {
    private final Access access;
    private final GroupNames names;
    private final Members members;
    private final Forwarder forwarder;
    private final PageSender sender;

    PollResource(Access access, GroupNames names, Members members, Forwarder forwarder, PageSender sender) {
        this.sender = sender;
        this.access = access;
        this.names = names;
        this.members = members;
        this.forwarder = forwarder;
    }

    public record LeaveBody(
            @Schema(description = "From the last reply", required = true) @Nullable
            String token) {}

    @POST
    @Path("/{group}/poll")
    @Operation(
            summary = "Take the next records as a member of a consumer group",
            description = "A poll without a token joins. A token acknowledges the records that came with it.")
    @APIResponse(
            responseCode = "200",
            description =
                    "Records, and the token for the next poll. \"acknowledged\":false says that the token which was"
                            + " sent acknowledged nothing, and \"missed\" how many offsets were deleted before they were read",
            content = @Content(schema = @Schema(type = SchemaType.OBJECT), example = """
                {"records":[{"topic":"orders","partition":0,"offset":7,"timestamp":1700000000000,\
                "key":"k","value":{"total":12},"headers":[]}],"token":"NWQ0..."}"""))
    public Uni<Void> poll(
            @RestPath String group,
            @RestQuery @Nullable String keyFormat,
            @RestQuery @Nullable String valueFormat,
            @RequestBody(content = @Content(example = "{\"topics\":[\"orders\"],\"wait\":5000}")) @Nullable
                    PollBody sent,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of("keyFormat", "valueFormat"));
        if (sent == null) {
            throw Problem.invalidRequest("A poll needs a body such as {\"topics\":[\"orders\"]}");
        }
        PollBody body = sent.orFormats(keyFormat, valueFormat);
        Token token = body.tokenFor(names.joinable(group));
        PageRequest page = body.page();
        Caller caller = reader(token, request);
        Charge charge = sender.chargeFor(token);
        return sender.send(
                forwarder.route(
                        token,
                        request,
                        body,
                        page.patience(),
                        () -> askMember(new Call(caller, token, page, charge)),
                        reply -> sender.admit(reply, charge)),
                charge,
                request);
    }

    @POST
    @Path("/{group}/leave")
    @Operation(summary = "Acknowledge the last records and leave the group")
    @APIResponse(responseCode = "204", description = "The member has left, or was already gone")
    public Uni<Void> leave(
            @RestPath String group,
            @RequestBody(content = @Content(example = "{\"token\":\"NWQ0...\"}")) @Nullable LeaveBody body,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of());
        names.joinable(group);
        if (body == null || body.token() == null) {
            throw Problem.invalidRequest("A leave needs the \"token\" of the last reply");
        }
        Token token = Token.decode(body.token(), group);
        Caller caller = reader(token, request);
        return forwarder
                .route(
                        token,
                        request,
                        body,
                        Duration.ZERO,
                        () -> askMember(new Call(caller, token, null, sender.chargeFor(token))),
                        reply -> reply)
                .replaceWithVoid();
    }

    private CompletableFuture<Buffer> askMember(Call call) {
        members.submit(call);
        return call.reply();
    }

    private Caller reader(Token token, RoutingContext request) {
        Caller caller = access.callerOf(request);
        caller.requireGroup(token.group());
        token.subscription().topics().forEach(topic -> caller.require(Permission.READ, topic));
        return caller;
    }
}
