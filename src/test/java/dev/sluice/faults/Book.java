package dev.sluice.faults;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;

/** A text of millions of distinct words, each line of which also holds "the", and the check of its counts. */
final class Book {
    static final int WORDS = 2_000_000;
    private static final int WORDS_A_LINE = 20;
    private static final int WORDS_AN_UPLOAD = 10_000;

    private final String source;
    private volatile int next;

    Book(String source) {
        this.source = source;
    }

    boolean isUploaded() {
        return next >= WORDS;
    }

    /** An upload that is cut off or turned away is not repeated: the source itself says what there is to count. */
    void uploadPart(Api api) {
        if (isUploaded()) {
            return;
        }
        StringBuilder text = new StringBuilder();
        for (int word = next; word < next + WORDS_AN_UPLOAD; word++) {
            text.append('w').append(word).append(word % WORDS_A_LINE == WORDS_A_LINE - 1 ? " the\n" : " ");
        }
        Clients.unlessCutOff(() -> api.post("/api/topics/" + source + "/records", "text/plain", text.toString()))
                .filter(reply -> reply.status() != 429)
                .ifPresent(Reply::ok);
        next += WORDS_AN_UPLOAD;
    }

    /** By word number, with "the" last. */
    long[] countSource(Kafka kafka) {
        long[] counts = new long[WORDS + 1];
        kafka.read(
                source,
                line -> Splitter.on(' ').split(Kafka.text(line.value())).forEach(word -> counts[indexOf(word)]++));
        return counts;
    }

    static long[] readTarget(Kafka kafka, String target) {
        long[] counts = new long[WORDS + 1];
        kafka.read(target, total -> counts[indexOf(Kafka.text(total.key()))] = Longs.fromByteArray(total.value()));
        return counts;
    }

    private static int indexOf(String word) {
        return word.equals("the") ? WORDS : Integer.parseInt(word.substring(1));
    }
}
