package dev.sluice.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.produce.body.Body;
import dev.sluice.produce.body.Decoder;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.record.RecordReader;
import dev.sluice.record.Side;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** What each content type of the write call means. */
final class Decoders {
    private Decoders() {}

    static Decoder of(Body body, WriteOptions options, @Nullable String keyParameter) {
        String topic = options.topic();
        Formats formats = options.formats();
        Headers ofKey = RecordHeaderFactory.headers();
        byte[] key = keyParameter == null ? null : fromText(formats, Side.KEY, keyParameter.getBytes(UTF_8), ofKey);
        return switch (body.type()) {
            case Body.JSON -> body.batch(recordReader(body, options, key));
            case Body.NDJSON -> body.recordLines(recordReader(body, options, key));
            case Body.TEXT ->
                body.lines(line -> {
                    Headers headers = RecordHeaderFactory.headers(ofKey.toArray());
                    return new ProducerRecord<>(
                            topic, null, key, fromText(formats, Side.VALUE, line, headers), headers);
                });
            case Body.BYTES -> body.whole(value -> new ProducerRecord<>(topic, null, key, value, ofKey));
            default -> throw body.notOneOf(List.of(Body.JSON, Body.NDJSON, Body.TEXT, Body.BYTES));
        };
    }

    private static RecordReader recordReader(Body body, WriteOptions options, byte @Nullable [] keyParameter) {
        if (keyParameter != null) {
            throw Problem.invalidRequest(
                    "The key parameter is for text and octet-stream bodies; a JSON record has a key field");
        }
        return new RecordReader(
                options.topic(),
                options.formats(),
                RecordReader.Dialect.NATIVE,
                body.limits().maxJsonDepth());
    }

    private static byte[] fromText(Formats formats, Side side, byte[] text, Headers headers) {
        try {
            return formats.of(side).fromText(text, headers);
        } catch (Misfit misfit) {
            throw new Problem(ErrorCode.INVALID_RECORD, misfit.describe(side));
        }
    }
}
