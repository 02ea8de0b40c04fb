package dev.sluice.operations;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Adds to the OpenAPI document the ways to sign in, which hold for every call. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class ApiDescription implements OASFilter {
    @Override
    public void filterOpenAPI(OpenAPI api) {
        if (api.getComponents() == null) {
            api.setComponents(OASFactory.createComponents());
        }
        addScheme(api, "bearer", "A key, or an OIDC access token");
        addScheme(api, "basic", "A key as the password, with any user name");
    }

    private static void addScheme(OpenAPI api, String name, String description) {
        SecurityScheme scheme = OASFactory.createSecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme(name)
                .description(description);
        api.getComponents().addSecurityScheme(name, scheme);
        api.addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme(name));
    }
}
