package dev.sluice.groups;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import dev.sluice.record.PageLimits;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a poll, as it was sent. */
public record PollBody(
        @Schema(description = "The topics to read. A token remembers them") @Nullable
        List<@Nullable String> topics,

        @Schema(description = "In place of topics: an RE2 pattern for whole names") @Nullable
        String pattern,

        @Schema(
                description = "Where a new group starts",
                enumeration = {"earliest", "latest"})
        @Nullable
        String from,

        @Schema(description = "At most so many records", defaultValue = "500") @Nullable
        Long limit,

        @Schema(description = "Milliseconds to wait when there are none", defaultValue = "0")
        @JsonProperty("wait")
        @Nullable
        Long waitMillis,

        @Schema(description = "From the previous reply, whose records it acknowledges") @Nullable
        String token,

        @Nullable String keyFormat,
        @Nullable String valueFormat) {

    private enum From {
        EARLIEST,
        LATEST
    }

    /** Formats may stand in the query, as on reads. */
    PollBody orFormats(@Nullable String keys, @Nullable String values) {
        return new PollBody(
                topics,
                pattern,
                from,
                limit,
                waitMillis,
                token,
                keyFormat == null ? keys : keyFormat,
                valueFormat == null ? values : valueFormat);
    }

    Token tokenFor(String group) {
        if (Strings.isNullOrEmpty(token)) {
            return Token.newSeat(group, Subscription.of(topics, pattern));
        }
        Token given = Token.decode(token, group);
        if ((topics != null || pattern != null)
                && !Subscription.of(topics, pattern).equals(given.subscription())) {
            throw new Problem(
                    ErrorCode.INVALID_TOKEN,
                    "The token is for other topics. To change them, leave and poll without a token");
        }
        return given;
    }

    PageRequest page() {
        boolean latest = from != null && Parameters.choice("from", from, From.class) == From.LATEST;
        return new PageRequest(
                PageLimits.records(Objects.toString(limit, null)),
                Duration.ofMillis(PageLimits.waitMillis(Objects.toString(waitMillis, null))),
                latest && Strings.isNullOrEmpty(token),
                keyFormat,
                valueFormat);
    }
}
