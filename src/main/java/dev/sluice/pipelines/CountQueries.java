package dev.sluice.pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.RecordedWordRules;
import dev.sluice.pipelines.runtime.Status;
import dev.sluice.pipelines.runtime.StreamsRunner;
import dev.sluice.pipelines.store.Answer;
import dev.sluice.pipelines.store.CountKeys;
import dev.sluice.pipelines.store.CountStore;
import dev.sluice.pipelines.store.LocalCounts;
import dev.sluice.pipelines.store.Question;
import dev.sluice.pipelines.store.Span;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.replicas.ReplicaCall;
import dev.sluice.replicas.ReplicaClient;
import dev.sluice.replicas.Replicas;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.state.HostInfo;

/** Puts a question to every partition that it concerns, on whichever replica. The answer is complete, or a 503. */
@Singleton
class CountQueries {
    private final LocalCounts local;
    private final RecordedWordRules wordRules;
    private final StreamsRunner runner;
    private final Replicas replicas;
    private final ReplicaClient client;
    private final String applicationId;

    /** The part of a question that one replica is asked. */
    @RegisterForReflection(targets = {Share.class, Question.class, Span.class})
    public record Share(int generation, Question question, List<Integer> partitions) {
        /** Jackson leaves null what is missing. */
        boolean fits(Pipeline pipeline) {
            return question != null
                    && question.text() != null
                    && question.top() >= 0
                    && question.top() <= CountStore.MAX_TOP
                    && partitions != null
                    && partitions.size() <= pipeline.partitions()
                    && !partitions.contains(null);
        }
    }

    CountQueries(
            LocalCounts local,
            StreamsRunner runner,
            Replicas replicas,
            ReplicaClient client,
            RecordedWordRules wordRules,
            DeploymentConfig deployment) {
        this.wordRules = wordRules;
        this.local = local;
        this.runner = runner;
        this.replicas = replicas;
        this.client = client;
        this.applicationId = deployment.applicationId();
    }

    /** Those by which the pipeline counts, and so by which it must be asked. */
    WordRules rulesOf(Pipeline pipeline) {
        return wordRules.of(pipeline).orElseThrow(() -> unavailable(pipeline));
    }

    /** Blocks. */
    Answer ask(Pipeline pipeline, Question question, RoutingContext request) {
        Map<Boolean, List<Integer>> isHere = partitionsOf(pipeline, question)
                .collect(Collectors.partitioningBy(partition -> local.has(pipeline.name(), partition)));
        List<CompletableFuture<Answer>> calls = new ArrayList<>();
        isHere.getOrDefault(false, List.of()).stream()
                .collect(Collectors.groupingBy(partition -> ownerOf(pipeline, partition)))
                .forEach((owner, partitions) -> calls.add(
                        call(owner, pipeline, new Share(pipeline.generation(), question, partitions), request)));
        List<Answer> parts = new ArrayList<>();
        parts.add(
                askLocally(pipeline, new Share(pipeline.generation(), question, isHere.getOrDefault(true, List.of()))));
        calls.forEach(call -> parts.add(call.join()));
        return Answer.merge(parts, question);
    }

    Answer askLocally(Pipeline pipeline, Share share) {
        return Answer.merge(
                share.partitions().stream()
                        .map(partition -> local.answer(pipeline.name(), partition, share.question())
                                .filter(answer -> share.generation() == pipeline.generation())
                                .orElseThrow(() -> unavailable(pipeline)))
                        .toList(),
                share.question());
    }

    private static Stream<Integer> partitionsOf(Pipeline pipeline, Question question) {
        if (question.asksForOneWord()) {
            byte[] word = question.text().getBytes(UTF_8);
            return Stream.of(CountKeys.partitionOf(word, 0, word.length, pipeline.partitions()));
        }
        return IntStream.range(0, pipeline.partitions()).boxed();
    }

    private HostInfo ownerOf(Pipeline pipeline, int partition) {
        TopicPartition sums = new TopicPartition(pipeline.shuffleTopic(applicationId), partition);
        return runner.replicas().stream()
                .filter(replica -> replica.topicPartitions().contains(sums))
                .map(StreamsMetadata::hostInfo)
                .filter(owner -> !replicas.isSelf(owner))
                .findAny()
                .orElseThrow(() -> unavailable(pipeline));
    }

    private CompletableFuture<Answer> call(HostInfo owner, Pipeline pipeline, Share share, RoutingContext request) {
        ReplicaCall call =
                ReplicaCall.post(request, "/api/pipelines/" + pipeline.name() + "/counts", Json.encodeToBuffer(share));
        return client.call(owner, call).thenApply(reply -> Json.decodeValue(reply.bodyOrThrow(), Answer.class));
    }

    private Problem unavailable(Pipeline pipeline) {
        Status status = runner.status();
        Status.State state = status.state() == Status.State.RUNNING ? Status.State.REBALANCING : status.state();
        return new Problem(
                ErrorCode.PIPELINE_UNAVAILABLE,
                "The " + pipeline + " cannot give a complete answer: its state is " + state
                        + (status.reason() == null ? "" : ". " + status.reason()));
    }
}
