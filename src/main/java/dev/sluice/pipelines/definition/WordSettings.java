package dev.sluice.pipelines.definition;

import com.fasterxml.jackson.core.JsonPointer;
import dev.sluice.pipelines.words.TokenizerType;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline gets words from a value.
 *
 * @param field where the text stands in a JSON value; null if the value is the text
 * @param stopWords folded
 */
public record WordSettings(
        TokenizerType tokenizer, @Nullable JsonPointer field, SortedSet<String> stopWords, int maxWordBytes) {}
