package dev.sluice.produce;

import dev.sluice.access.Access;
import dev.sluice.access.Permission;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.Problem;
import dev.sluice.produce.body.Decoder;
import dev.sluice.produce.partition.Placement;
import dev.sluice.produce.send.Producers;
import dev.sluice.produce.send.Session;
import dev.sluice.produce.send.Transactions;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;

/** The one write path behind every produce call. */
@Singleton
class Writer {
    private final Access access;
    private final TopicDirectory topics;
    private final Producers producers;
    private final Transactions transactions;
    private final WritePath path;

    Writer(Access access, TopicDirectory topics, Producers producers, Transactions transactions, WritePath path) {
        this.access = access;
        this.topics = topics;
        this.producers = producers;
        this.transactions = transactions;
        this.path = path;
    }

    /** Comes before anything that would tell the caller about the topic. */
    void authorize(RoutingContext request, String topic) {
        access.callerOf(request).require(Permission.WRITE, topic);
    }

    /** Runs on the request's event loop, with the body still unread. */
    Future<Receipt> write(HttpServerRequest request, WriteOptions options, Decoder decoder, Progress progress) {
        Context context = Vertx.currentContext();
        Placement placement = path.plugins().placement(options.topic(), options.partitioner());
        return EventLoop.resume(topics.find(options.topic()), context).compose(topic -> {
            if (options.partition() != null) {
                topic.requirePartition(options.partition());
            }
            Destination destination = new Destination(
                    topic,
                    topic.rules(),
                    options,
                    placement,
                    path.plugins().interceptors(topic.name()),
                    producers.maxRequestBytes());
            Future<Session> session = options.atomic()
                    ? EventLoop.resume(transactions.begin(topic), context)
                    : Future.succeededFuture(new Session.Plain(producers.shared()));
            return session.compose(begun -> new Write(path, destination, decoder, progress, begun).run(request));
        });
    }

    /** The problem behind a write's failure. It always says how many records are stored. */
    static Problem problemOf(Throwable failure, String topic) {
        Problem problem = KafkaProblems.of(failure, KafkaProblems.topic(topic));
        return problem.members().containsKey("written") ? problem : problem.with("written", 0);
    }
}
