package dev.sluice.groups;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import dev.sluice.problem.Problem;
import dev.sluice.problem.Times;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a reset, as it was sent. */
public record ResetBody(
        @Schema(
                description = "earliest, latest, an offset, an ISO 8601 time, or a duration before now such as -15m",
                required = true)
        @Nullable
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
        if (offset != null && Times.looksLikeMillis(offset)) {
            throw Problem.invalidRequest(
                    "to is " + offset + ", which is too large for an offset. Spell a time as " + Times.SPELLING);
        }
        if (offset != null && offset >= 0) {
            return new Target(OffsetSpec.earliest(), offset);
        }
        return new Target(
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "earliest" -> OffsetSpec.earliest();
                    case "latest" -> OffsetSpec.latest();
                    default ->
                        OffsetSpec.forTimestamp(Times.parse(text)
                                .orElseThrow(() -> Problem.invalidRequest("to must be earliest, latest, an offset, "
                                        + Times.SPELLING + ", not " + Problem.quote(text))));
                },
                0);
    }
}
