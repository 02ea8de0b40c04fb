package dev.sluice.benchmark;

import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a suite works with: the options, and a client of the broker. */
record Bench(Options options, Kafka kafka, Path runner) {
    /** Starts the packaged service as a deployment of its own, with a full JIT. It does not wait. */
    PackagedService launchSluice(List<String> jvmOptions, Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("kafka.bootstrap.servers", kafka.address());
        all.putIfAbsent("sluice.application-id", Kafka.uniqueName("sluice"));
        return PackagedService.launch(
                runner,
                Stream.concat(jvmOptions.stream(), options.jvm().stream()).toList(),
                all);
    }

    /** Frees the disk, and keeps the log cleaner from working through a later run. */
    void deleteTopics(String prefix) {
        List<String> topics = Futures.getUnchecked(kafka.admin().listTopics().names()).stream()
                .filter(topic -> topic.startsWith(prefix))
                .toList();
        Futures.getUnchecked(kafka.admin().deleteTopics(topics).all());
    }
}
