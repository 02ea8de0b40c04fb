package dev.sluice.groups;

import dev.sluice.access.Access;
import dev.sluice.access.Caller;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/groups")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "Groups")
public class GroupResource {
    private final Access access;
    private final Admin admin;
    private final GroupNames names;
    private final GroupDirectory groups;
    private final GroupViews views;
    private final OffsetReset offsets;

    GroupResource(
            Access access,
            Admin admin,
            GroupNames names,
            GroupDirectory groups,
            GroupViews views,
            OffsetReset offsets) {
        this.access = access;
        this.admin = admin;
        this.names = names;
        this.groups = groups;
        this.views = views;
        this.offsets = offsets;
    }

    public record GroupList(List<GroupView> groups) {}

    @GET
    @Operation(summary = "The consumer groups whose topics you may read")
    public GroupList list(
            @Parameter(description = "Include Sluice's own groups", example = "false") @RestQuery @Nullable
                    String internal,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of("internal"));
        Caller caller = access.callerOf(request);
        return new GroupList(views.of(groups.list(Parameters.flag("internal", internal)).stream()
                .filter(group -> group.isReadableBy(caller))
                .toList()));
    }

    @GET
    @Path("/{group}")
    @Operation(summary = "A group's members, assignments, committed offsets and lag")
    public GroupView describe(@RestPath String group, RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of());
        return views.of(readable(GroupNames.valid(group), request));
    }

    @PUT
    @Path("/{group}/offsets")
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(summary = "Reset the offsets of a group that has no members")
    public GroupView reset(
            @RestPath String group,
            @RequestBody(content = @Content(example = "{\"to\":\"earliest\"}")) @Nullable ResetBody body,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of());
        if (body == null) {
            throw Problem.invalidRequest("A reset needs a body such as {\"to\":\"earliest\"}");
        }
        offsets.reset(changeable(group, request), access.callerOf(request), body);
        return views.of(readable(group, request));
    }

    @DELETE
    @Path("/{group}")
    @Operation(summary = "Delete a group that has no members, with its offsets")
    public void delete(@RestPath String group, RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of());
        if (!readable(changeable(group, request), request).members().isEmpty()) {
            throw Group.notEmpty(group);
        }
        KafkaProblems.await(admin.deleteConsumerGroups(List.of(group)).all(), KafkaProblems.group(group));
    }

    private String changeable(String name, RoutingContext request) {
        access.callerOf(request).requireGroup(names.changeable(name));
        return name;
    }

    private Group readable(String name, RoutingContext request) {
        Group group = groups.require(name);
        group.requireReadableBy(access.callerOf(request));
        return group;
    }
}
