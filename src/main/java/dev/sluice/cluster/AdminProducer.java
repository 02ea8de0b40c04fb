package dev.sluice.cluster;

import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;

/** The one Admin client. Its calls give up after {@link ClientSettings#PATIENCE}. */
class AdminProducer {
    @Produces
    @Singleton
    Admin admin(ClientSettings clients, EssentialThreads essential) {
        Map<String, Object> settings = clients.common("admin");
        settings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) ClientSettings.PATIENCE.toMillis());
        Admin admin = Admin.create(settings);
        var unused = essential.watchClient(String.valueOf(settings.get(AdminClientConfig.CLIENT_ID_CONFIG)));
        return admin;
    }

    void close(@Disposes Admin admin) {
        admin.close(Duration.ZERO);
    }
}
