package dev.sluice.read;

import org.apache.kafka.common.TopicPartition;

/** A live tail or a waiting read. The feed calls it on its own thread, which it must not block. */
interface Follower {
    /** The first arrival says where the feed stands. */
    void arrived(Arrival arrival);

    /** The feed cannot follow the topic, which may be gone. A read of the follower's own says what is wrong. */
    void lostTrack();

    /** The log has lost its records from this offset on, and may have others there by now. */
    void truncated(TopicPartition partition, long end);

    /** The service is stopping. */
    void release();
}
