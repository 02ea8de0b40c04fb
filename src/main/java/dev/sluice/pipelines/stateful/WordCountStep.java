package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Input;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.Words;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** An aggregation in which each word of a record is a key, and the one measure is a count. */
public final class WordCountStep extends PartialAggregation {
    private final Words words;
    private final Consumer<byte[]> counter;

    public WordCountStep(Pipeline pipeline, StepContext context, Input input, SumBudget budget, Words words) {
        super(pipeline, context, input, budget, pipeline.words().maxWordBytes());
        this.words = words;
        counter = words.foldingInto((utf8, offset, length) -> add(utf8, offset, length, null));
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        byte[] text = words.textOf(record);
        if (text != null) {
            begin(record);
            counter.accept(text);
        }
    }
}
