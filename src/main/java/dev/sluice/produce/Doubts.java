package dev.sluice.produce;

import com.google.common.math.LongMath;
import java.time.Duration;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Picks out the records of one request that the broker may refuse although they passed the check, because the topic's
 * configs have just changed or cannot be read. A write waits for the broker's word on those before it goes on or says
 * 202. Each record that is taken widens what is beyond doubt.
 */
final class Doubts {
    /** What Kafka 4 allows by default. */
    private static final long USUAL_LEAD_MILLIS = Duration.ofHours(1).toMillis();

    private static final long SAFE_MILLIS = 1_000;
    private static final long SAFE_BYTES = 512;
    /** Each doubt costs a round trip, so records that keep outdoing each other are later doubted only as they double. */
    private static final int MOST_EXACT_DOUBTS = 100;

    private final long now = System.currentTimeMillis();
    private boolean keylessPasses;
    private long lead;
    private long age;
    private long bytes;
    private int doubts;

    /** Without doubts about everything, only a timestamp far ahead is doubted, which is mostly in the wrong unit. */
    Doubts(boolean aboutEverything) {
        keylessPasses = !aboutEverything;
        lead = aboutEverything ? SAFE_MILLIS : USUAL_LEAD_MILLIS;
        age = aboutEverything ? SAFE_MILLIS : Long.MAX_VALUE;
        bytes = aboutEverything ? SAFE_BYTES : Long.MAX_VALUE;
    }

    boolean arise(ProducerRecord<byte[], byte[]> record) {
        Long timestamp = record.timestamp();
        long itsAge = timestamp == null ? 0 : now - timestamp;
        long itsLead = timestamp != null && -itsAge > lead ? timestamp - System.currentTimeMillis() : 0;
        long itsBytes = bytes == Long.MAX_VALUE ? 0 : Destination.sizeOf(record);
        if (itsLead <= lead && itsAge <= age && itsBytes <= bytes && (keylessPasses || record.key() != null)) {
            return false;
        }
        doubts++;
        keylessPasses |= record.key() == null;
        lead = widened(lead, itsLead);
        age = widened(age, itsAge);
        bytes = widened(bytes, itsBytes);
        return true;
    }

    private long widened(long passed, long seen) {
        if (seen <= passed) {
            return passed;
        }
        return doubts < MOST_EXACT_DOUBTS ? seen : LongMath.saturatedMultiply(seen, 2);
    }
}
