package dev.sluice.pipelines.queries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.io.BaseEncoding;
import dev.sluice.pipelines.aggregation.Measure;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.store.RowQuery;
import dev.sluice.pipelines.store.RowStore;
import dev.sluice.pipelines.store.WindowRange;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import dev.sluice.record.PageLimits;
import io.vertx.core.MultiMap;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the parameters of a call for rows. One that would do nothing is refused. */
record RowParameters(MultiMap given, Pipeline pipeline) {
    static final List<String> NAMES =
            List.of("key", "series", "top", "by", "prefix", "limit", "cursor", "from", "to", "wait");

    /** The first byte of a cursor, which every later release must read. The last key follows. */
    private static final String CURSOR_VERSION = "\1";

    RowQuery toQuery() {
        boolean series = Parameters.flag("series", given.get("series"));
        if (series && (!given.contains("key") || pipeline.windows() == null)) {
            throw Problem.invalidRequest("series needs a key, and a pipeline with a window");
        }
        String from = given.contains("from") || !series ? given.get("from") : "0";
        WindowRange range = WindowRanges.parse(pipeline, from, given.get("to"));
        if (given.contains("key")) {
            refuseBeside("key", "top", "by", "prefix", "limit", "cursor");
            return series ? RowQuery.series(text("key"), requireNonNull(range)) : RowQuery.key(text("key"), range);
        }
        if (given.contains("top") || given.contains("by")) {
            refuseBeside("top", "limit", "cursor");
            int top = Parameters.integer("top", given.get("top"), 10, 1, RowStore.MAX_TOP);
            return RowQuery.top(text("prefix"), top, measure(), range);
        }
        return RowQuery.page(text("prefix"), PageLimits.records(given.get("limit")), lastKey(), range);
    }

    /** Goes on behind a key. */
    static String cursorAfter(String key) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString((CURSOR_VERSION + key).getBytes(UTF_8));
    }

    private @Nullable String lastKey() {
        String cursor = Strings.nullToEmpty(given.get("cursor"));
        if (cursor.isEmpty()) {
            return null;
        }
        BaseEncoding base64 = BaseEncoding.base64Url();
        String text = base64.canDecode(cursor) ? new String(base64.decode(cursor), UTF_8) : "";
        if (!text.startsWith(CURSOR_VERSION)) {
            throw new Problem(ErrorCode.INVALID_CURSOR, "The cursor does not come from a page of rows");
        }
        return text.substring(CURSOR_VERSION.length());
    }

    private String text(String name) {
        String text = Strings.nullToEmpty(given.get(name));
        return pipeline.hasWords() ? pipeline.wordRules().fold(text) : text;
    }

    private int measure() {
        List<String> names =
                pipeline.measures().list().stream().map(Measure::name).toList();
        if (names.isEmpty()) {
            throw Problem.invalidRequest("top needs measures, and the " + pipeline + " is a table");
        }
        String by = Objects.requireNonNullElse(given.get("by"), names.get(0));
        if (!names.contains(by)) {
            throw Problem.invalidRequest("by must be one of " + names + ", not " + Problem.quote(by));
        }
        return names.indexOf(by);
    }

    private void refuseBeside(String chosen, String... others) {
        for (String other : others) {
            if (given.contains(other)) {
                throw Problem.invalidRequest(other + " does not go with " + chosen);
            }
        }
    }
}
