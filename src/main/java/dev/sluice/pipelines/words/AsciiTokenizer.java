package dev.sluice.pipelines.words;

/** Splits on {@code \W+} and drops empty tokens. Every character outside ASCII separates words. */
final class AsciiTokenizer implements Tokenizer {
    private final AsciiText ascii = new AsciiText();

    @Override
    public void split(byte[] text, WordSink sink) {
        split(text, text.length, sink);
    }

    @Override
    public void splitFolded(byte[] text, WordSink sink) {
        split(ascii.lowerCase(text), text.length, sink);
    }

    private static void split(byte[] text, int length, WordSink sink) {
        for (int at = 0; at < length; at++) {
            int start = at;
            while (at < length && (AsciiText.classOf(text[at]) & AsciiText.WORD) != 0) {
                at++;
            }
            if (at > start) {
                sink.accept(text, start, at - start);
            }
        }
    }
}
