package dev.sluice.cluster;

import java.util.Optional;

/** A bean that a change to a topic could break. It answers with its name, such as {@code pipeline "word-count"}. */
public interface TopicDependent {
    Optional<String> brokenByDeleting(String topic);

    Optional<String> brokenByGrowing(String topic);
}
