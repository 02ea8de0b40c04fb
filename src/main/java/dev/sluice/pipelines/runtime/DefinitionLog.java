package dev.sluice.pipelines.runtime;

import com.google.common.util.concurrent.Futures;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.RecordedWordRules;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The topic that remembers each pipeline's {@link Definition}. The first one of a generation holds, so replicas that
 * start together with different settings agree on which of them is refused.
 */
@Singleton
class DefinitionLog {
    private final TopicDirectory directory;
    private final ClientSettings clients;
    private final Pipelines pipelines;
    private final MissingTopics missing;
    private final CommittedRecords records;
    private final RecordedWordRules wordRules;
    private final String topic;

    DefinitionLog(
            TopicDirectory directory,
            ClientSettings clients,
            Pipelines pipelines,
            MissingTopics missing,
            CommittedRecords records,
            RecordedWordRules wordRules,
            InternalNames names) {
        this.wordRules = wordRules;
        this.records = records;
        this.directory = directory;
        this.clients = clients;
        this.pipelines = pipelines;
        this.missing = missing;
        this.topic = names.of("pipelines");
    }

    /** Creates the topic if need be. Its id is that of this deployment on this cluster. */
    Uuid open() {
        return KafkaProblems.unless(ErrorCode.TOPIC_NOT_FOUND, () -> directory.requireAfresh(topic))
                .orElseGet(() -> {
                    missing.create(topic, 1, TopicConfigs.KEPT_FOR_EVER);
                    return directory.requireAfresh(topic);
                })
                .id();
    }

    /**
     * Gives the pipelines whose generation has not run yet, and notes the word rules of the others.
     *
     * @throws ConfigurationException if a pipeline's settings do not fit its stored results
     */
    List<Pipeline> check() {
        Map<String, Definition> recorded = read();
        List<Pipeline> unrecorded = new ArrayList<>();
        for (Pipeline pipeline : pipelines.all()) {
            Definition earlier = recorded.get(pipeline.name());
            Optional.ofNullable(earlier)
                    .flatMap(known -> known.objectionTo(pipeline))
                    .ifPresent(objection -> {
                        throw new ConfigurationException(objection);
                    });
            if (earlier == null || earlier.generation() < pipeline.generation()) {
                unrecorded.add(pipeline);
            } else {
                wordRules.record(pipeline, earlier.wordRulesVersion());
            }
        }
        return unrecorded;
    }

    void append(List<Pipeline> unrecorded) {
        if (unrecorded.isEmpty()) {
            return;
        }
        Map<String, Object> settings = clients.common("definitions");
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, ClientSettings.PATIENCE.toMillis());
        try (Producer<String, String> producer =
                new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            unrecorded.stream()
                    .map(pipeline -> producer.send(
                            new ProducerRecord<>(topic, 0, pipeline.name(), Json.encode(Definition.of(pipeline)))))
                    .toList()
                    .forEach(Futures::getUnchecked);
        }
        if (!check().isEmpty()) {
            throw new Problem(ErrorCode.CLUSTER_UNAVAILABLE, "The pipelines' definitions cannot be read back yet");
        }
    }

    private Map<String, Definition> read() {
        Map<String, Definition> newest = new HashMap<>();
        records.anyMatch(topic, record -> {
            Definition definition = Json.decodeValue(Buffer.buffer(record.value()), Definition.class);
            newest.merge(
                    definition.name(),
                    definition,
                    (first, later) -> later.generation() > first.generation() ? later : first);
            return false;
        });
        return newest;
    }
}
