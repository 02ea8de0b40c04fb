package dev.sluice.groups;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.sluice.access.Caller;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.common.Uuid;

/**
 * Where a client stands in a group. It is no credential, and anyone can make one up: every poll checks its own caller's
 * grants, finds only that caller's members, and commits only topics that the member reads.
 *
 * @param replica the id of the replica that runs the member
 * @param seat stays the same when a member that is gone is replaced
 * @param incarnation tells the members of one seat apart
 * @param records how many its page held
 */
record Token(
        String group,
        Subscription subscription,
        String seat,
        String replica,
        String incarnation,
        long records,
        Receipt receipt) {
    private static final String VERSION = "1";
    private static final int FIELDS = 9;

    /** For a client that has no token yet. */
    static Token newSeat(String group, Subscription subscription) {
        return new Token(group, subscription, randomId(), "", "", 0, Receipt.NONE);
    }

    Token forNewMemberAt(String replicaId) {
        return new Token(group, subscription, seat, replicaId, randomId(), 0, Receipt.NONE);
    }

    Token acknowledging(long pageRecords, Receipt pageReceipt) {
        return new Token(group, subscription, seat, replica, incarnation, pageRecords, pageReceipt);
    }

    /** Another caller has not seen the page, and acknowledges nothing. */
    Receipt receiptOf(Caller caller) {
        return receipt.holder().equals(memberName(caller)) ? receipt : Receipt.NONE;
    }

    /** Names the member, here and in Kafka. Another caller with the same token gets another member. */
    String memberName(Caller caller) {
        String identity =
                String.join("\n", seat, group, String.valueOf(caller.name().length()), caller.name(), subscribed());
        return "sluice-"
                + Hashing.sha256().hashString(identity, UTF_8).toString().substring(0, 24);
    }

    /** The receipt shares a field, so that during an upgrade a replica that knows of none can still pass the token on. */
    String encode() {
        String member = receipt.equals(Receipt.NONE) ? incarnation : incarnation + " " + receipt.encode();
        String fields = String.join("\n", VERSION, seat, replica, member, Long.toString(records), group, subscribed());
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString((checksum(fields) + "\n" + fields).getBytes(UTF_8));
    }

    static Token decode(String text, String group) {
        List<String> fields;
        try {
            fields = Splitter.on('\n')
                    .limit(FIELDS)
                    .splitToList(new String(Base64.getUrlDecoder().decode(text), UTF_8));
        } catch (IllegalArgumentException notBase64) {
            throw notIssued();
        }
        if (fields.size() < FIELDS
                || !fields.get(0).equals(checksum(String.join("\n", fields.subList(1, FIELDS))))
                || !fields.get(1).equals(VERSION)) {
            throw notIssued();
        }
        Long records = Longs.tryParse(fields.get(5));
        if (records == null || records < 0) {
            throw notIssued();
        }
        if (!fields.get(6).equals(group)) {
            throw new Problem(ErrorCode.INVALID_TOKEN, "The token is not from " + KafkaProblems.group(group));
        }
        Subscription subscription =
                Subscription.of(Splitter.on(',').omitEmptyStrings().splitToList(fields.get(7)), fields.get(8));
        List<String> member = Splitter.on(' ').limit(2).splitToList(fields.get(4));
        Receipt receipt = member.size() == 1 ? Receipt.NONE : Receipt.decode(member.get(1));
        return new Token(group, subscription, fields.get(2), fields.get(3), member.get(0), records, receipt);
    }

    static Problem notIssued() {
        return new Problem(ErrorCode.INVALID_TOKEN, "The token is not one that a poll returned; send it unchanged");
    }

    private String subscribed() {
        return String.join(",", subscription.topics()) + "\n" + Strings.nullToEmpty(subscription.pattern());
    }

    private static String checksum(String fields) {
        return Hashing.crc32().hashString(fields, UTF_8).toString();
    }

    private static String randomId() {
        return Uuid.randomUuid().toString();
    }
}
