package dev.sluice.pipelines.steps;

import com.fasterxml.jackson.core.JsonPointer;
import dev.sluice.expressions.Evaluator;
import dev.sluice.json.JsonBuffer;
import dev.sluice.json.JsonEditor;
import dev.sluice.pipelines.definition.Reshaping;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.problem.Problem;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Copies records, byte for byte but for what it is to reshape. */
public final class PipeStep implements Step {
    private static final byte[] NULL = JsonBuffer.ascii("null");

    private final StepContext context;
    private final Input input;
    private final Format sourceFormat;
    private final Formats formats;
    private final Supplier<OutputTopic> target;
    private final @Nullable Evaluator newKey;
    private final @Nullable JsonEditor editor;
    private final boolean replacesValue;

    /** @param formats the target's */
    public PipeStep(
            Reshaping reshaping,
            StepContext context,
            Input input,
            Format sourceFormat,
            Formats formats,
            Supplier<OutputTopic> target) {
        this.context = context;
        this.input = input;
        this.sourceFormat = sourceFormat;
        this.formats = formats;
        this.target = target;
        newKey = input.bindIfSet(reshaping.key());
        editor = reshaping.changesValue() ? reshaping.newEditor(expression -> input.bind(expression)::json) : null;
        replacesValue = reshaping.set().containsKey(JsonPointer.empty());
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        OutputTopic topic = target.get();
        long timestamp = input.timeOf(record);
        Headers headers = formats.headersFrom(record.headers());
        byte[] key = newKey == null ? record.key() : keyOf(newKey.text(), headers);
        byte[] value = editor == null || record.value() == null
                ? record.value()
                : TextCodec.jsonToStored(edit(record, editor, topic), formats.value(), headers);
        topic.check(key, OutputTopic.lengthOf(value), headers.toArray(), timestamp, context.now());
        context.send(Sink.TARGET, topic.derive(record.partition(), timestamp, key, value, headers));
    }

    private byte[] keyOf(byte[] text, Headers headers) {
        try {
            return TextCodec.toStored(text, formats.key(), headers);
        } catch (Misfit misfit) {
            throw Misfit.ofRecord("The new key " + misfit.getMessage());
        }
    }

    private byte[] edit(ConsumerRecord<byte[], byte[]> record, JsonEditor edits, OutputTopic topic) {
        byte[] json = replacesValue ? NULL : sourceFormat.structure(record.value(), record.headers());
        if (json == null) {
            throw new Misfit("is not JSON, so set and remove cannot change it");
        }
        try {
            return edits.apply(json, (long) json.length + topic.rules().maxBytes());
        } catch (Problem unfit) {
            if (unfit.code().isTemporary()) {
                throw unfit;
            }
            throw Misfit.ofRecord("set and remove cannot change the value. " + unfit.detail());
        }
    }
}
