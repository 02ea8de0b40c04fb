package dev.sluice.pipelines.words;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import java.util.Locale;

/** The form in which words are compared: lower case and NFC, whatever the JVM's locale. */
public final class Folding {
    static final Normalizer2 NFC = Normalizer2.getNFCInstance();
    private static final char DOTTED_CAPITAL_I = '\u0130';
    private static final char CAPITAL_SIGMA = '\u03a3';

    private Folding() {}

    public static String fold(String word) {
        return NFC.normalize(UCharacter.toLowerCase(Locale.ROOT, NFC.normalize(word)));
    }

    /** The folded form of a character of NFC text, or -1 if its neighbours have a say or it is not one character. */
    static int foldAlone(char character) {
        if (character == DOTTED_CAPITAL_I || character == CAPITAL_SIGMA || Character.isSurrogate(character)) {
            return -1;
        }
        return NFC.hasBoundaryBefore(character) ? UCharacter.toLowerCase(character) : -1;
    }
}
