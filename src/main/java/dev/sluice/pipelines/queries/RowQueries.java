package dev.sluice.pipelines.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.runtime.PipelineSupervisor;
import dev.sluice.pipelines.store.LocalRows;
import dev.sluice.pipelines.store.RowKeys;
import dev.sluice.pipelines.store.RowQuery;
import dev.sluice.pipelines.store.RowResult;
import dev.sluice.pipelines.store.RowStore;
import dev.sluice.pipelines.store.WindowRange;
import dev.sluice.record.PageLimits;
import dev.sluice.replicas.ReplicaCall;
import dev.sluice.replicas.ReplicaClient;
import dev.sluice.replicas.Replicas;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.state.HostInfo;

/** Puts a query to every partition that it concerns, on whichever replica. The result is complete, or a 503. */
@Singleton
record RowQueries(
        LocalRows local,
        BuiltInPipelines pipelines,
        PipelineSupervisor supervisor,
        Replicas replicas,
        ReplicaClient client,
        ObjectMapper mapper) {

    /**
     * The part of a query that one replica is asked.
     *
     * @param partitions each with the offset of the sums that its rows must have reached
     */
    @RegisterForReflection(targets = {Share.class, RowQuery.class, RowQuery.Kind.class, WindowRange.class})
    public record Share(int generation, RowQuery query, Map<Integer, Long> partitions) {
        /** Jackson leaves null what is missing. */
        boolean fits(Pipeline pipeline) {
            return query != null
                    && query.kind() != null
                    && query.text() != null
                    && query.limit() > 0
                    && query.limit()
                            <= (query.kind() == RowQuery.Kind.PAGE ? PageLimits.MOST_RECORDS : RowStore.MAX_TOP)
                    && (query.kind() != RowQuery.Kind.TOP
                            || (query.measure() >= 0
                                    && query.measure()
                                            < pipeline.measures().list().size()))
                    && partitions != null
                    && partitions.size() <= pipeline.partitions()
                    && !partitions.containsValue(null);
        }
    }

    /**
     * Blocks.
     *
     * @param reached the offsets of the sums that the rows must have reached, by partition
     */
    RowResult ask(Pipeline pipeline, RowQuery query, Map<Integer, Long> reached, RoutingContext request) {
        Generation generation = pipeline.generation();
        Function<List<Integer>, Share> shareOf = partitions -> new Share(
                generation.number(), query, Maps.toMap(partitions, partition -> reached.getOrDefault(partition, 0L)));
        Map<Boolean, List<Integer>> isHere = partitionsOf(pipeline, query)
                .collect(Collectors.partitioningBy(
                        partition -> local.offset(generation, partition).isPresent()));
        List<CompletableFuture<RowResult>> calls = new ArrayList<>();
        isHere.getOrDefault(false, List.of()).stream()
                .collect(Collectors.groupingBy(partition -> ownerOf(generation, partition)))
                .forEach((owner, partitions) -> calls.add(call(owner, pipeline, shareOf.apply(partitions), request)));
        RowResult result = askLocally(pipeline, shareOf.apply(isHere.getOrDefault(true, List.of())));
        for (CompletableFuture<RowResult> call : calls) {
            result = result.merge(KafkaProblems.await(call), query, pipeline.measures());
        }
        return result;
    }

    RowResult askLocally(Pipeline pipeline, Share share) {
        Generation generation = pipeline.generation();
        share.partitions().forEach((partition, offset) -> {
            if (share.generation() != generation.number()
                    || local.offset(generation, partition).orElse(-1L) < offset) {
                throw pipelines.unavailable(pipeline.name());
            }
        });
        return share.partitions().keySet().stream()
                .map(partition -> local.answer(generation, partition, share.query())
                        .orElseThrow(() -> pipelines.unavailable(pipeline.name())))
                .reduce(RowResult.NONE, (one, other) -> one.merge(other, share.query(), pipeline.measures()));
    }

    private static Stream<Integer> partitionsOf(Pipeline pipeline, RowQuery query) {
        if (query.asksForOneKey()) {
            byte[] key = query.text().getBytes(UTF_8);
            return Stream.of(RowKeys.partitionOf(key, 0, key.length, pipeline.partitions()));
        }
        return IntStream.range(0, pipeline.partitions()).boxed();
    }

    private HostInfo ownerOf(Generation generation, int partition) {
        TopicPartition sums = new TopicPartition(generation.sumsTopic(), partition);
        return supervisor.applicationOf(generation.pipeline()).stream()
                .flatMap(application -> application.replicas().stream())
                .filter(replica -> replica.topicPartitions().contains(sums))
                .map(StreamsMetadata::hostInfo)
                .filter(owner -> !replicas.isSelf(owner))
                .findAny()
                .orElseThrow(() -> pipelines.unavailable(generation.pipeline()));
    }

    private CompletableFuture<RowResult> call(HostInfo owner, Pipeline pipeline, Share share, RoutingContext request) {
        ReplicaCall call =
                ReplicaCall.post(request, "/api/pipelines/" + pipeline.name() + "/rows", Json.encodeToBuffer(share));
        return client.call(owner, call).thenApply(reply -> read(reply.bodyOrThrow()));
    }

    /** With the mapper that wrote it, as that of Vert.x has another base64. */
    private RowResult read(Buffer reply) {
        try {
            return mapper.readValue(reply.getBytes(), RowResult.class);
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }
}
