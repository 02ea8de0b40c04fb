package dev.sluice.pipelines;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Strings;
import dev.sluice.access.Access;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.store.Answer;
import dev.sluice.pipelines.store.Count;
import dev.sluice.pipelines.store.CountStore;
import dev.sluice.pipelines.store.Question;
import dev.sluice.pipelines.store.Span;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.time.Instant;
import java.util.List;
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
    private static final String FROM =
            "Only the windows that end after this time: an ISO 8601 instant, epoch milliseconds, or a duration before now such as -15m";
    private static final String TO = "Only the windows that start before this time";

    private final Pipelines pipelines;
    private final CountQueries queries;
    private final Access access;

    CountsResource(Pipelines pipelines, CountQueries queries, Access access) {
        this.pipelines = pipelines;
        this.queries = queries;
        this.access = access;
    }

    /** With windows, {@code from} and {@code to} give the time that the count covers. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record WordCount(
            String word,
            long count,
            @Nullable Instant from,
            @Nullable Instant to) {}

    /** With windows, {@code from} and {@code to} give the time that the counts cover. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record TopCounts(
            List<Count> counts,
            @Nullable Instant from,
            @Nullable Instant to) {}

    @GET
    @Path("{word}")
    @Operation(summary = "How often a word was seen")
    @APIResponse(
            responseCode = "200",
            content =
                    @Content(
                            schema = @Schema(implementation = WordCount.class),
                            example = "{\"word\": \"the\", \"count\": 42}"))
    public WordCount count(
            @RestPath @Parameter(example = "word-count") String name,
            @RestPath @Parameter(example = "the") String word,
            @RestQuery @Parameter(description = FROM) @Nullable String from,
            @RestQuery @Parameter(description = TO) @Nullable String to,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of("from", "to"));
        Pipeline pipeline = counter(name, request);
        Span span = Spans.parse(pipeline, from, to);
        WordRules rules = queries.rulesOf(pipeline);
        List<String> words = rules.wordsOf(word);
        String joined = String.join("", words);
        // A dictionary may split a word that stands alone, which it keeps whole in a sentence.
        if (words.isEmpty() || (words.size() > 1 && !joined.equals(rules.fold(word)))) {
            throw notOneWord(pipeline, word, words);
        }
        Answer answer = queries.ask(pipeline, new Question(joined, 0, span), request);
        Count count = answer.counts().get(0);
        if (words.size() > 1 && count.count() == 0) {
            throw notOneWord(pipeline, word, words);
        }
        return new WordCount(count.word(), count.count(), Spans.start(span, answer), Spans.end(span));
    }

    private static Problem notOneWord(Pipeline pipeline, String text, List<String> words) {
        return Problem.invalidRequest(
                Problem.quote(text) + " is " + (words.isEmpty() ? "no word" : words.size() + " words") + " to the "
                        + pipeline + ", which counts single words"
                        + (words.isEmpty() ? "" : ". Ask for each, such as " + Problem.quote(words.get(0))));
    }

    @GET
    @Operation(summary = "The most frequent words, highest first")
    @APIResponse(
            responseCode = "200",
            content =
                    @Content(
                            schema = @Schema(implementation = TopCounts.class),
                            example = "{\"counts\": [{\"word\": \"the\", \"count\": 42}]}"))
    public TopCounts top(
            @RestPath @Parameter(example = "word-count") String name,
            @RestQuery @Parameter(description = "From 1 to 1000", example = "10") @Nullable String top,
            @RestQuery @Parameter(description = "Only the words that start so") @Nullable String prefix,
            @RestQuery @Parameter(description = FROM) @Nullable String from,
            @RestQuery @Parameter(description = TO) @Nullable String to,
            RoutingContext request) {
        Parameters.allowOnly(request.request(), List.of("top", "prefix", "from", "to"));
        Pipeline pipeline = counter(name, request);
        Span span = Spans.parse(pipeline, from, to);
        int most = Parameters.integer("top", top, 10, 1, CountStore.MAX_TOP);
        Question question = new Question(queries.rulesOf(pipeline).fold(Strings.nullToEmpty(prefix)), most, span);
        Answer answer = queries.ask(pipeline, question, request);
        return new TopCounts(answer.counts(), Spans.start(span, answer), Spans.end(span));
    }

    /** What one replica asks of another, with the caller's credentials. */
    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    @Operation(hidden = true)
    public Answer forReplica(@RestPath String name, CountQueries.@Nullable Share share, RoutingContext request) {
        Pipeline pipeline = counter(name, request);
        if (share == null || !share.fits(pipeline)) {
            throw Problem.invalidRequest("This call serves other replicas; counts are read with GET");
        }
        return queries.askLocally(pipeline, share);
    }

    private Pipeline counter(String name, RoutingContext request) {
        Pipeline pipeline = pipelines.require(name);
        pipeline.requireReadableBy(access.callerOf(request));
        if (!pipeline.counts()) {
            throw Problem.invalidRequest("The " + pipeline + " is a " + Parameters.spelling(pipeline.type())
                    + ", and only a word-count has counts");
        }
        return pipeline;
    }
}
