package dev.sluice.pipelines.store;

import org.jspecify.annotations.Nullable;

/**
 * A query for one word's count, or for the highest counts among the words with a prefix.
 *
 * @param text the folded word or prefix
 * @param top how many counts; zero asks for the one word
 * @param range null asks for totals
 */
public record CountQuery(String text, int top, @Nullable WindowRange range) {
    public boolean asksForOneWord() {
        return top == 0;
    }
}
