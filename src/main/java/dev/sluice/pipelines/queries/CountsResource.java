package dev.sluice.pipelines.queries;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import dev.sluice.access.Access;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.store.RowQuery;
import dev.sluice.pipelines.store.RowResult;
import dev.sluice.pipelines.store.RowStore;
import dev.sluice.pipelines.store.WindowRange;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.smallrye.common.annotation.Blocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/pipelines/{name}/counts")
@Tag(name = "Pipelines")
@Produces(MediaType.APPLICATION_JSON)
public class CountsResource {
    private final BuiltInPipelines pipelines;
    private final CatchUp catchUp;
    private final RowQueries queries;
    private final Access access;

    CountsResource(BuiltInPipelines pipelines, RowQueries queries, CatchUp catchUp, Access access) {
        this.catchUp = catchUp;
        this.pipelines = pipelines;
        this.queries = queries;
        this.access = access;
    }

    /** With windows, {@code from} and {@code to} give the time that the count covers. {@code current} answers a wait. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record WordCount(
            String word,
            long count,
            @Nullable Instant from,
            @Nullable Instant to,
            @Nullable Boolean current) {}

    /** With windows, {@code from} and {@code to} give the time that the counts cover. {@code current} answers a wait. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record TopCounts(
            List<Count> counts,
            @Nullable Instant from,
            @Nullable Instant to,
            @Nullable Boolean current) {}

    @GET
    @Blocking
    @Path("{word}")
    @Operation(summary = "How often a word was seen")
    @APIResponse(
            responseCode = "200",
            content =
                    @Content(
                            schema = @Schema(implementation = WordCount.class),
                            example = "{\"word\": \"the\", \"count\": 42}"))
    public CompletionStage<WordCount> count(
            @RestPath @Parameter(example = "word-count") String name,
            @RestPath @Parameter(example = "the") String word,
            @RestQuery @Parameter(description = WindowRanges.FROM) @Nullable String from,
            @RestQuery @Parameter(description = WindowRanges.TO) @Nullable String to,
            @RestQuery @Parameter(description = CatchUp.WAIT) @Nullable String wait,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of("from", "to", "wait"));
        Pipeline first = counter(name, request);
        WindowRange range = WindowRanges.parse(first, from, to);
        wordsOf(word, first);
        return catchUp.answer(() -> counter(name, request), wait, request, (pipeline, reached, current) -> {
            List<String> words = wordsOf(word, pipeline);
            String folded = String.join("", words);
            RowResult result = queries.ask(pipeline, RowQuery.key(folded, range), reached, request);
            Count count = result.rows().isEmpty()
                    ? new Count(folded, 0)
                    : Count.of(result.rows().get(0));
            if (words.size() > 1 && count.count() == 0) {
                throw notOneWord(pipeline, word, words);
            }
            return new WordCount(
                    count.word(), count.count(), WindowRanges.start(range, result), WindowRanges.end(range), current);
        });
    }

    /** A dictionary may split a word that stands alone, which it keeps whole in a sentence. */
    private static List<String> wordsOf(String word, Pipeline pipeline) {
        WordRules rules = pipeline.wordRules();
        List<String> words = rules.wordsOf(word);
        if (words.isEmpty() || (words.size() > 1 && !String.join("", words).equals(rules.fold(word)))) {
            throw notOneWord(pipeline, word, words);
        }
        return words;
    }

    private static Problem notOneWord(Pipeline pipeline, String text, List<String> words) {
        return Problem.invalidRequest(
                Problem.quote(text) + " is " + (words.isEmpty() ? "no word" : words.size() + " words") + " to the "
                        + pipeline + ", which counts single words"
                        + (words.isEmpty() ? "" : ". Ask for each, such as " + Problem.quote(words.get(0))));
    }

    @GET
    @Blocking
    @Operation(summary = "The most frequent words, highest first")
    @APIResponse(
            responseCode = "200",
            content =
                    @Content(
                            schema = @Schema(implementation = TopCounts.class),
                            example = "{\"counts\": [{\"word\": \"the\", \"count\": 42}]}"))
    public CompletionStage<TopCounts> top(
            @RestPath @Parameter(example = "word-count") String name,
            @RestQuery @Parameter(description = "From 1 to 1000", example = "10") @Nullable String top,
            @RestQuery @Parameter(description = "Only the words that start so") @Nullable String prefix,
            @RestQuery @Parameter(description = WindowRanges.FROM) @Nullable String from,
            @RestQuery @Parameter(description = WindowRanges.TO) @Nullable String to,
            @RestQuery @Parameter(description = CatchUp.WAIT) @Nullable String wait,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of("top", "prefix", "from", "to", "wait"));
        WindowRange range = WindowRanges.parse(counter(name, request), from, to);
        int most = Parameters.integer("top", top, 10, 1, RowStore.MAX_TOP);
        return catchUp.answer(() -> counter(name, request), wait, request, (pipeline, reached, current) -> {
            RowQuery query = RowQuery.top(pipeline.wordRules().fold(Strings.nullToEmpty(prefix)), most, 0, range);
            RowResult result = queries.ask(pipeline, query, reached, request);
            return new TopCounts(
                    result.rows().stream().map(Count::of).toList(),
                    WindowRanges.start(range, result),
                    WindowRanges.end(range),
                    current);
        });
    }

    private Pipeline counter(String name, RoutingContext request) {
        Pipeline pipeline = pipelines.require(name, access.callerOf(request));
        if (pipeline.type() != Pipeline.Type.WORD_COUNT) {
            throw Problem.invalidRequest("The " + pipeline + " is of type " + Parameters.spelling(pipeline.type())
                    + ", and only a word-count has counts" + (pipeline.hasRows() ? ". Ask for its rows" : ""));
        }
        return pipeline;
    }
}
