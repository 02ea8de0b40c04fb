package dev.sluice.read;

import com.google.common.base.Strings;
import dev.sluice.problem.Parameters;
import dev.sluice.record.Formats;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a read or a tail asks for.
 *
 * @param cursor comes before the start and the partitions
 * @param partitions empty for all
 * @param atOnce whether Sluice itself goes on from a page that it has just read
 */
record Query(
        String topic,
        @Nullable Cursor cursor,
        Start start,
        Set<Integer> partitions,
        Formats formats,
        RecordFilter filter,
        boolean atOnce) {

    static final List<String> PARAMETERS = List.of(
            "from", "partition", "cursor", "limit", "wait", "key", "contains", "where", "keyFormat", "valueFormat");

    /** An expression is compiled off the event loop, which the first one would hold up. */
    static Future<Query> of(String topic, MultiMap given, Formats formats, Vertx vertx) {
        return given.contains("where")
                ? vertx.executeBlocking(() -> of(topic, given, formats), false)
                : Future.succeededFuture(of(topic, given, formats));
    }

    private static Query of(String topic, MultiMap given, Formats formats) {
        String cursor = given.get("cursor");
        return new Query(
                topic,
                Strings.isNullOrEmpty(cursor) ? null : Cursor.parse(topic, cursor),
                Start.parse(given.get("from")),
                given.getAll("partition").stream()
                        .map(partition -> Parameters.integer("partition", partition, 0, 0, Integer.MAX_VALUE))
                        .collect(Collectors.toSet()),
                formats,
                RecordFilter.of(given.get("key"), given.get("contains"), given.get("where"), formats),
                false);
    }

    Query with(RecordFilter other) {
        return new Query(topic, cursor, start, partitions, formats, other, atOnce);
    }

    /** Whether its work on a record may hold a thread up for long. */
    boolean mayBlock() {
        return filter.mayBeSlow() || formats.key().mayBlock() || formats.value().mayBlock();
    }

    Query from(Cursor next) {
        return new Query(topic, next, start, partitions, formats, filter, false);
    }

    Query atOnceFrom(Cursor next) {
        return new Query(topic, next, start, partitions, formats, filter, true);
    }
}
