package dev.sluice.record;

import dev.sluice.json.Json;
import org.jspecify.annotations.Nullable;

/** Data that cannot be taken, however often it is tried. The message quotes none of it. */
public final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean wholeSentence;

    /** The reason completes "The value ...". */
    public Misfit(String reason) {
        this(reason, false);
    }

    private Misfit(String reason, boolean wholeSentence) {
        super(reason, null, false, false);
        this.wholeSentence = wholeSentence;
    }

    /** With a whole sentence, for a cause that is not simply the value. */
    public static Misfit ofRecord(String sentence) {
        return new Misfit(sentence, true);
    }

    /** For the result of {@link Json#utf8}. */
    public static byte[] requireWholeCharacters(byte @Nullable [] utf8) {
        if (utf8 == null) {
            throw new Misfit("holds half of a surrogate pair, which UTF-8 cannot store");
        }
        return utf8;
    }

    public String describe(Side side) {
        return (wholeSentence ? "" : "The " + side + " ") + getMessage();
    }
}
