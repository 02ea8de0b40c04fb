package dev.sluice.listener;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.health.api.Wellness;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;

/**
 * Down while deliveries are held up, or all rejected. It is neither readiness nor liveness: the gateway still works, and a restart
 * would not bring a webhook back.
 */
@Wellness
@Startup
@Singleton
class ListenerHealth implements HealthCheck {
    private final Members members;
    private final Rejections rejections;

    ListenerHealth(@Identifier(Members.STRATEGY) Members members, Rejections rejections, MeterRegistry meters) {
        this.rejections = rejections;
        this.members = members;
        Gauge.builder("sluice.listener.partitions", members::partitions).register(meters);
        Gauge.builder("sluice.listener.outage", this::secondsHeldUp)
                .baseUnit("seconds")
                .register(meters);
    }

    @Override
    public HealthCheckResponse call() {
        Optional<Trouble.Report> trouble = oldestTrouble().or(rejections::report);
        HealthCheckResponseBuilder health = HealthCheckResponse.named("listener")
                .status(trouble.isEmpty())
                .withData("consumers", members.all().size())
                .withData("partitions", members.partitions())
                .withData("missed", members.missed());
        trouble.ifPresent(report -> health.withData("reason", report.reason())
                .withData("since", report.since().toString()));
        return health.build();
    }

    private double secondsHeldUp() {
        return oldestTrouble()
                .map(report -> Duration.between(report.since(), Instant.now()).toMillis() / 1000.0)
                .orElse(0.0);
    }

    private Optional<Trouble.Report> oldestTrouble() {
        return members.all().stream()
                .flatMap(member -> member.trouble().report().stream())
                .min(Comparator.comparing(Trouble.Report::since));
    }
}
