package dev.sluice.access;

import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import java.util.Arrays;

/** Who is behind a request, and which topics and groups they may use. */
public final class Caller {
    private final String name;
    private final Grants grants;
    private final InternalNames internalNames;

    Caller(String name, Grants grants, InternalNames internalNames) {
        this.name = name;
        this.grants = grants;
        this.internalNames = internalNames;
    }

    /** The same on every replica. */
    public String name() {
        return name;
    }

    public boolean may(Permission permission, String topic) {
        return holds(permission, topic) && (permission == Permission.READ || !internalNames.isInternalTopic(topic));
    }

    /** Whether the caller has any permission on the topic, and so may know that it exists. */
    public boolean maySee(String topic) {
        return Arrays.stream(Permission.values()).anyMatch(permission -> holds(permission, topic));
    }

    public void require(Permission permission, String topic) {
        if (may(permission, topic)) {
            return;
        }
        String subject = KafkaProblems.topic(topic);
        throw new Problem(
                ErrorCode.FORBIDDEN,
                holds(permission, topic)
                        ? "The " + subject + " is internal, and cannot be changed through the API"
                        : Problem.quote(name) + " has no " + Parameters.spelling(permission) + " grant on " + subject);
    }

    /** For joining, leaving, resetting or deleting a group, which all change what its other users get. */
    public void requireGroup(String group) {
        if (grants.groups().stream().noneMatch(glob -> glob.matches(group))) {
            throw new Problem(
                    ErrorCode.FORBIDDEN, Problem.quote(name) + " has no groups grant on " + KafkaProblems.group(group));
        }
    }

    Grants grants() {
        return grants;
    }

    /** An internal topic holds data from other topics, so a glob such as {@code s*} must not take it in by chance. */
    private boolean holds(Permission permission, String topic) {
        for (Glob glob : grants.globs(permission)) {
            if (glob.equals(Glob.ANY)
                    || glob.text().equals(topic)
                    || (glob.matches(topic) && !internalNames.isInternalTopic(topic))) {
                return true;
            }
        }
        return false;
    }
}
