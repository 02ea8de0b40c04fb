package dev.sluice.pipelines.words;

/** The values of the {@code tokenizer} setting. */
public enum TokenizerType {
    UNICODE,
    ASCII
}
