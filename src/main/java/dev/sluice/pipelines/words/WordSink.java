package dev.sluice.pipelines.words;

/** Takes UTF-8 words. The array is lent for the length of the call. */
@FunctionalInterface
public interface WordSink {
    void accept(byte[] utf8, int offset, int length);
}
