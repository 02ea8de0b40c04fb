package dev.sluice.pipelines.runtime;

import com.google.common.base.Suppliers;
import dev.sluice.cluster.KafkaProblems;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** The ids of the cluster's topics, by name. Calls block. */
@Singleton
class TopicListing {
    private final Admin admin;
    private final Supplier<Map<String, Uuid>> recent =
            Suppliers.memoizeWithExpiration(this::now, Duration.ofSeconds(3));

    TopicListing(Admin admin) {
        this.admin = admin;
    }

    Map<String, Uuid> now() {
        return KafkaProblems.await(admin.listTopics().listings(), "the list of topics").stream()
                .collect(Collectors.toMap(topic -> topic.name(), topic -> topic.topicId()));
    }

    /** Shared by all pipelines, so that idle ones cost the cluster next to nothing. */
    Map<String, Uuid> recent() {
        return recent.get();
    }
}
