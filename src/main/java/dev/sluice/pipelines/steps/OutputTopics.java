package dev.sluice.pipelines.steps;

import dev.sluice.cluster.TopicInfo;
import dev.sluice.cluster.TopicRules;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What was last seen of the topics that pipelines write. */
@Singleton
public class OutputTopics {
    private final Map<String, OutputTopic> known = new ConcurrentHashMap<>();

    public void update(TopicInfo topic) {
        known.put(topic.name(), OutputTopic.of(topic));
    }

    /** One that has not been seen, as in a dry run, takes anything. */
    public Supplier<OutputTopic> follow(String name) {
        OutputTopic unseen = new OutputTopic(name, 1, TopicRules.of(Map.of()));
        return () -> known.getOrDefault(name, unseen);
    }
}
