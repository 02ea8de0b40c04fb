package dev.sluice.read;

import dev.sluice.expressions.Evaluator;
import dev.sluice.expressions.Expression;
import dev.sluice.expressions.Scope;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The {@code where} parameter of one call. A record that it cannot take is no match. */
final class Where {
    private final Scope scope;
    private final Evaluator condition;
    private final boolean mayBeSlow;

    Where(Expression condition, Formats formats) {
        scope = new Scope(formats);
        this.condition = scope.bind(condition);
        mayBeSlow = condition.mayBeSlow();
    }

    boolean mayBeSlow() {
        return mayBeSlow;
    }

    /** A tail asks on the feed's thread, and on readers'. */
    synchronized boolean isTrueOf(ConsumerRecord<byte[], byte[]> record) {
        scope.moveTo(record);
        try {
            return Objects.equals(condition.condition(), true);
        } catch (Misfit other) {
            return false;
        } finally {
            scope.moveTo(null);
        }
    }
}
