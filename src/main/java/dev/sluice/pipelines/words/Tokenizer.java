package dev.sluice.pipelines.words;

/** Finds the words of well-formed UTF-8 text. An instance reuses its buffers, so it serves one thread. */
public interface Tokenizer {
    /** The words as they were written. */
    void split(byte[] text, WordSink sink);

    /** The words as they are counted: see {@link Folding}. */
    void splitFolded(byte[] text, WordSink sink);
}
