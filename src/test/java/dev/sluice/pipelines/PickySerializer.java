package dev.sluice.pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.serialization.Serializer;

/** Refuses the word "taboo", and hangs on the word "hang" until it is let go. */
public class PickySerializer implements Serializer<String> {
    static final CountDownLatch LET_GO = new CountDownLatch(1);

    @Override
    public byte[] serialize(String topic, String word) {
        if (word.equals("hang")) {
            Uninterruptibles.awaitUninterruptibly(LET_GO);
        }
        Preconditions.checkArgument(!word.equals("taboo"), "not that word");
        return word.getBytes(UTF_8);
    }
}
