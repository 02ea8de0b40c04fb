package dev.sluice.cluster;

import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.jspecify.annotations.Nullable;

/** The one Admin client. Its calls give up after {@link ClientSettings#CALL_TIMEOUT}. */
class AdminProducer {
    @Produces
    @Singleton
    Admin admin(ClientSettings clients, EssentialThreads essential) {
        Map<String, Object> settings = clients.common("admin");
        // The client refuses a request timeout above that of a call, and kafka.request.timeout.ms is often 30 s.
        int call = millis(settings.get(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG));
        int request = millis(settings.get(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG));
        settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, Math.min(call, request));
        Admin admin = Admin.create(settings);
        var unused = essential.watchClient(String.valueOf(settings.get(AdminClientConfig.CLIENT_ID_CONFIG)));
        return admin;
    }

    private static int millis(@Nullable Object given) {
        return given == null
                ? (int) ClientSettings.CALL_TIMEOUT.toMillis()
                : Integer.parseInt(given.toString().strip());
    }

    void close(@Disposes Admin admin) {
        admin.close(Duration.ZERO);
    }
}
