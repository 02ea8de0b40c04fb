package dev.sluice.definitions;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Holds a new replica back for the moment that it needs to read the definitions. A failure to read them does not. */
@Readiness
@Singleton
record DefinitionsHealth(Definitions definitions) implements HealthCheck {
    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("definitions")
                .status(definitions.hasTried())
                .build();
    }
}
