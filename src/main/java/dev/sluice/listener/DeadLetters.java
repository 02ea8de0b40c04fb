package dev.sluice.listener;

import static dev.sluice.record.DeadLetterHeaders.add;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.RateLimiter;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.OwnChannels;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.smallrye.reactive.messaging.MutinyEmitter;
import jakarta.inject.Singleton;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Stores a rejected record, with where it came from and why, in the dead-letter topic. */
@Singleton
class DeadLetters {
    private static final Logger LOG = Logger.getLogger(DeadLetters.class);
    private static final int LONGEST_REASON = 1_000;
    private static final double WARNINGS_PER_SECOND = 1.0 / 60;

    private final MutinyEmitter<ProducerRecord<byte[], byte[]>> emitter;
    private final MissingTopics missing;
    private final TopicDirectory directory;
    private final String topic;
    private final RateLimiter warnings = RateLimiter.create(WARNINGS_PER_SECOND);

    DeadLetters(
            @Channel(OwnChannels.DEAD_LETTERS) MutinyEmitter<ProducerRecord<byte[], byte[]>> emitter,
            MissingTopics missing,
            TopicDirectory directory,
            Subscription subscription) {
        this.emitter = emitter;
        this.missing = missing;
        this.directory = directory;
        this.topic = subscription.deadLetterTopic();
    }

    /** Returns once the brokers have it. */
    void send(ConsumerRecord<byte[], byte[]> record, String reason) throws Outage {
        String origin = record.topic() + "/" + record.partition() + "/" + record.offset();
        try {
            ensureTopic();
            try {
                emit(
                        record.key(),
                        record.value(),
                        explained(RecordHeaderFactory.headers(record.headers().toArray()), record, reason));
            } catch (Problem refusal) {
                if (refusal.code() != ErrorCode.RECORD_TOO_LARGE && refusal.code() != ErrorCode.INVALID_RECORD) {
                    throw refusal;
                }
                // Waiting would not help, and the original is still in its topic.
                Headers pointer = explained(RecordHeaderFactory.headers(), record, reason);
                add(pointer, "omitted", refusal.code().code());
                emit(origin.getBytes(UTF_8), new byte[0], pointer);
            }
        } catch (Problem problem) {
            throw new Outage("A dead letter cannot be stored: " + problem.detail());
        }
        if (warnings.tryAcquire()) {
            LOG.warnf(
                    "The target rejected record %s. It is in topic %s, with the reason and any others", origin, topic);
        }
    }

    private void emit(byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
        try {
            emitter.sendAndAwait(new ProducerRecord<>(topic, null, key, value, headers));
        } catch (RuntimeException failure) {
            throw KafkaProblems.of(failure, KafkaProblems.topic(topic));
        }
    }

    private void ensureTopic() {
        try {
            directory.require(topic);
        } catch (Problem problem) {
            if (problem.code() != ErrorCode.TOPIC_NOT_FOUND) {
                throw problem;
            }
            missing.create(topic, 1, TopicConfigs.DEAD_LETTERS);
        }
    }

    private static Headers explained(Headers headers, ConsumerRecord<byte[], byte[]> record, String reason) {
        add(headers, "topic", record.topic());
        add(headers, "partition", record.partition());
        add(headers, "offset", record.offset());
        add(headers, "timestamp", record.timestamp());
        add(headers, "reason", Ascii.truncate(reason, LONGEST_REASON, "..."));
        return headers;
    }
}
