package dev.sluice.groups;

import com.google.common.base.CharMatcher;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;

/** Checks a group's name, as it came in a path. */
@Singleton
class GroupNames {
    private static final int LONGEST = 255;

    private final InternalNames internalNames;

    GroupNames(InternalNames internalNames) {
        this.internalNames = internalNames;
    }

    /** Kafka's client trims a name and may expand ${...} in it, and would so reach a group other than the one checked. */
    static String valid(String name) {
        if (name.length() > LONGEST
                || !name.equals(name.strip())
                || name.contains("${")
                || CharMatcher.javaIsoControl().matchesAnyOf(name)) {
            throw Problem.invalidRequest(Problem.quote(name) + " is not a group name: use up to " + LONGEST
                    + " characters, without control characters, ${ or white space at either end");
        }
        return name;
    }

    String joinable(String name) {
        if (changeable(name).equals(internalNames.listenerGroup())) {
            throw new Problem(
                    ErrorCode.FORBIDDEN,
                    "The " + KafkaProblems.group(name)
                            + " is the listener's, and a poll would take records away from its target");
        }
        return name;
    }

    String changeable(String name) {
        if (internalNames.isInternalGroup(valid(name))) {
            throw new Problem(
                    ErrorCode.FORBIDDEN,
                    "The " + KafkaProblems.group(name)
                            + " is internal, and cannot be joined or changed through the API");
        }
        return name;
    }
}
