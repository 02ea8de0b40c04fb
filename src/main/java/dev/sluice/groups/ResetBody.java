package dev.sluice.groups;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.sluice.problem.Problem;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a reset, as it was sent. */
public record ResetBody(
        @Schema(description = "earliest, latest, an offset or an ISO 8601 instant", required = true) @Nullable
        String to,

        @Schema(description = "By default, all the group's topics") @Nullable
        List<@Nullable String> topics,

        @Schema(description = "By default, all partitions of those topics") @Nullable
        List<@Nullable Integer> partitions) {

    /** The place in each log, or the offset if that is later. An offset that retention has removed so means the start. */
    record Target(OffsetSpec place, long notBefore) {}

    Target target() {
        String text = Strings.nullToEmpty(to);
        Long offset = Longs.tryParse(text);
        if (offset != null && offset >= 0) {
            return new Target(OffsetSpec.earliest(), offset);
        }
        try {
            return new Target(
                    switch (text.toLowerCase(Locale.ROOT)) {
                        case "earliest" -> OffsetSpec.earliest();
                        case "latest" -> OffsetSpec.latest();
                        // To Kafka, negative times mean "latest" and the like.
                        default ->
                            OffsetSpec.forTimestamp(
                                    Math.max(0, Instant.parse(text).toEpochMilli()));
                    },
                    0);
        } catch (DateTimeException | ArithmeticException malformed) {
            throw Problem.invalidRequest(
                    "to must be earliest, latest, an offset or an instant such as 2026-01-31T12:00:00Z, not "
                            + Problem.quote(text));
        }
    }
}
