package dev.sluice.read;

/** A live tail or a waiting read. The feed calls it on its own thread, which it must not block. */
interface Follower {
    /** The first arrival says where the feed stands. */
    void arrived(Arrival arrival);

    /** The feed cannot follow the topic, which may be gone. A read of the follower's own says what is wrong. */
    void lostTrack();

    /** The service is stopping. */
    void release();
}
