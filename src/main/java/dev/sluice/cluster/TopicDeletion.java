package dev.sluice.cluster;

/** A CDI event, fired just before this replica deletes a topic. */
public record TopicDeletion(String topic) {}
