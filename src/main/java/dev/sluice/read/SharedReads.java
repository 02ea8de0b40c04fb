package dev.sluice.read;

import dev.sluice.problem.Parameters;
import dev.sluice.record.Formats;
import dev.sluice.record.PageLimits;
import dev.sluice.record.TopicFormats;
import dev.sluice.record.TopicReader;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Lends the readers to other features. */
@Singleton
record SharedReads(Reads reads, Pages pages, PageSender sender, TopicFormats formats) implements TopicReader {
    @Override
    public CompletionStage<Void> sendDeadLetters(
            RoutingContext call, String topic, String source, Predicate<Map<String, String>> wanted) {
        MultiMap given = Parameters.allowOnly(call.request(), Query.PARAMETERS);
        Formats chosen = formats.of(source, given.get("keyFormat"), given.get("valueFormat"));
        return Query.of(topic, given, chosen, call.vertx())
                .toCompletionStage()
                .thenCompose(all -> sender.send(
                        pages.read(
                                all.with(all.filter().onlyDeadLetters(wanted)),
                                PageLimits.records(given.get("limit")),
                                PageLimits.waitMillis(given.get("wait"))),
                        call));
    }

    @Override
    public CompletableFuture<List<ConsumerRecord<byte[], byte[]>>> newest(String topic, int records) {
        NewestRecords newest = new NewestRecords(records);
        RecordFilter any = RecordFilter.of(null, null, null, Formats.AUTO);
        return reads.readers()
                .scan(new Query(topic, null, new Start.BeforeEnd(records), Set.of(), Formats.AUTO, any, false), newest)
                .thenApply(scan -> {
                    scan.release();
                    return newest.oldestFirst();
                });
    }
}
