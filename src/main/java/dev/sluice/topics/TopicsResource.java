package dev.sluice.topics;

import dev.sluice.access.Access;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/topics")
@Tag(name = "Topics")
public class TopicsResource {
    private final Access access;
    private final TopicCatalog catalog;
    private final TopicAdministration administration;

    TopicsResource(Access access, TopicCatalog catalog, TopicAdministration administration) {
        this.access = access;
        this.catalog = catalog;
        this.administration = administration;
    }

    public record Topics(List<TopicSummary> topics) {}

    @GET
    @Operation(summary = "List topics", description = "sizes=true adds each topic's records and bytes.")
    public Topics list(@RestQuery @Nullable String internal, @RestQuery @Nullable String sizes, RoutingContext call) {
        return new Topics(catalog.list(
                access.callerOf(call)::maySee, Parameters.flag("internal", internal), Parameters.flag("sizes", sizes)));
    }

    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(summary = "Create a topic")
    @RequestBody(
            content =
                    @Content(
                            example =
                                    "{\"name\":\"orders\",\"partitions\":3,\"configs\":{\"retention.ms\":\"86400000\"}}"))
    public RestResponse<TopicDetails> create(@Nullable TopicCreation creation, RoutingContext call) {
        if (creation == null || creation.name() == null) {
            throw Problem.invalidRequest("The topic needs a name: {\"name\":\"...\"}");
        }
        String topic = creation.name();
        access.callerOf(call).require(Permission.ADMIN, topic);
        administration.create(creation.toNewTopic(TopicInfo.checkName(topic)));
        return RestResponse.ResponseBuilder.create(
                        RestResponse.Status.CREATED, catalog.describeWhen(topic, details -> true))
                .header("Location", "/api/topics/" + topic)
                .build();
    }

    @GET
    @Path("/{topic}")
    @Operation(summary = "Describe a topic: its configs and partitions")
    public TopicDetails describe(@RestPath String topic, RoutingContext call) {
        Caller caller = access.callerOf(call);
        if (!caller.maySee(topic)) {
            caller.require(Permission.READ, topic);
        }
        return catalog.describe(TopicInfo.checkName(topic));
    }

    @PATCH
    @Path("/{topic}")
    @Consumes({MediaType.APPLICATION_JSON, "application/merge-patch+json"})
    @Operation(
            summary = "Add partitions or change configs",
            description = "A config set to null returns to its default.")
    @RequestBody(content = @Content(example = "{\"partitions\":6,\"configs\":{\"retention.ms\":null}}"))
    public TopicDetails change(@RestPath String topic, @Nullable TopicChange change, RoutingContext call) {
        access.callerOf(call).require(Permission.ADMIN, topic);
        if (change == null) {
            throw Problem.invalidRequest("The body must name partitions, configs or both");
        }
        return administration.change(TopicInfo.checkName(topic), change);
    }

    @DELETE
    @Path("/{topic}")
    @Operation(summary = "Delete a topic and its records")
    public void delete(@RestPath String topic, RoutingContext call) {
        access.callerOf(call).require(Permission.ADMIN, topic);
        administration.delete(TopicInfo.checkName(topic));
    }
}
