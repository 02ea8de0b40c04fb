package dev.sluice.pipelines.words;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/**
 * What a word is. Counts are only right under the rules that made them, so every version stays.
 *
 * @param version 1 takes Unicode's word boundaries as they are. From 2, a colon always separates, underscores around a word
 *     are dropped, and a typographic apostrophe counts as the plain one. The ASCII tokenizer is the same in both.
 */
public record WordRules(TokenizerType type, int version) {
    public static final int LATEST = 2;

    public Tokenizer newTokenizer() {
        return type == TokenizerType.ASCII ? new AsciiTokenizer() : new UnicodeTokenizer(this);
    }

    /** A word, or the start of one, as it is counted. */
    public String fold(String word) {
        return Folding.fold(isForProse() ? word.replace('\u2019', '\'') : word);
    }

    /** The words of a text, as they are counted. */
    public List<String> wordsOf(String text) {
        List<String> words = new ArrayList<>();
        newTokenizer()
                .splitFolded(
                        text.getBytes(UTF_8),
                        (utf8, offset, length) -> words.add(new String(utf8, offset, length, UTF_8)));
        return words;
    }

    boolean isForProse() {
        return type == TokenizerType.UNICODE && version >= 2;
    }
}
