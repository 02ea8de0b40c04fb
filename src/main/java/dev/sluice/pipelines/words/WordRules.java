package dev.sluice.pipelines.words;

/** The values of the {@code tokenizer} setting. */
public enum WordRules {
    UNICODE,
    ASCII;

    public Tokenizer newTokenizer() {
        return this == ASCII ? new AsciiTokenizer() : new UnicodeTokenizer();
    }
}
