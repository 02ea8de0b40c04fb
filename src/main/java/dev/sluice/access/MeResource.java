package dev.sluice.access;

import dev.sluice.problem.Parameters;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/api/me")
@Tag(name = "Access")
public class MeResource {
    private final Access access;
    private final Exposure exposure;

    MeResource(Access access, Exposure exposure) {
        this.access = access;
        this.exposure = exposure;
    }

    @Schema(examples = """
                    {"mode":"keys","name":"shop","read":["orders-*"],"write":["orders-new"],"admin":[],"groups":["shop-*"]}""")
    public record Me(
            String mode, String name, List<String> read, List<String> write, List<String> admin, List<String> groups) {}

    @GET
    @NonBlocking
    @Operation(summary = "The access mode, and the caller's name and grants")
    public Me describe(RoutingContext request) {
        Caller caller = access.callerOf(request);
        Grants grants = caller.grants();
        return new Me(
                Parameters.spelling(exposure.mode()),
                caller.name(),
                texts(grants.read()),
                texts(grants.write()),
                texts(grants.admin()),
                texts(grants.groups()));
    }

    private static List<String> texts(List<Glob> globs) {
        return globs.stream().map(Glob::text).toList();
    }
}
