package dev.sluice.pipelines;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Orders whose fields may be missing, null or of the wrong type. */
final class RandomOrders {
    static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    static final String WHERE = "value.qty >= 1.0";

    private final Random random;

    /** How a record fares with {@link #WHERE}. */
    enum Verdict {
        PASSES,
        FAILS,
        MISSING,
        DEAD
    }

    /** The tree is a missing node for a value that is not JSON, and a null node for a tombstone. */
    record Order(int partition, long timestamp, String key, String text, JsonNode tree) {

        ProducerRecord<byte[], byte[]> to(String topic) {
            return new ProducerRecord<>(topic, partition, timestamp, Kafka.bytes(key), Kafka.bytes(text));
        }

        Verdict verdict() {
            if (tree.isMissingNode()
                    || (tree.hasNonNull("qty") && !tree.get("qty").isNumber())) {
                return Verdict.DEAD;
            }
            if (!tree.hasNonNull("qty")) {
                return Verdict.MISSING;
            }
            return tree.get("qty").decimalValue().compareTo(BigDecimal.ONE) >= 0 ? Verdict.PASSES : Verdict.FAILS;
        }
    }

    RandomOrders(long seed) {
        random = new Random(seed);
    }

    /** A key may be in any partition, as when its writers have different partitioners. No two have the same timestamp. */
    Order next(int number) {
        String key = random.nextInt(50) == 0 ? null : "k" + random.nextInt(400);
        int kind = random.nextInt(40);
        String text = kind == 0 ? null : kind == 1 ? "{\"qty\": 1" : json();
        JsonNode tree = kind == 0 ? NullNode.getInstance() : kind == 1 ? MissingNode.getInstance() : parse(text);
        return new Order(random.nextInt(3), START + number * 7919L % 100_003, key, text, tree);
    }

    private String json() {
        long time = START + random.nextInt(600_000);
        List<String> members = new ArrayList<>();
        add(members, "shop", random.nextInt(20) == 0 ? "" + random.nextInt(9) : "\"é" + random.nextInt(2_500) + "\"");
        add(members, "qty", random.nextBoolean() ? "" + random.nextInt(5) : random.nextInt(3) + ".50");
        add(members, "price", amount().toPlainString());
        add(members, "at", random.nextBoolean() ? "" + time : "\"" + Instant.ofEpochMilli(time) + "\"");
        add(members, "note", "\"to be w" + random.nextInt(30) + "\"");
        add(members, "card", "{\"number\": 4111111111111111, \"cvc\": 1.0}");
        Collections.shuffle(members, random);
        return "{" + String.join(", ", members) + "}";
    }

    private BigDecimal amount() {
        BigInteger digits = new BigInteger(List.of(14, 14, 14, 55, 100).get(random.nextInt(5)), random);
        return new BigDecimal(random.nextInt(3) == 0 ? digits.negate() : digits, random.nextInt(4));
    }

    private void add(List<String> members, String name, String value) {
        int fault = random.nextInt(40);
        if (fault > 0) {
            members.add("\"" + name + "\": " + (fault > 2 ? value : fault == 1 ? "null" : "{\"odd\": true}"));
        }
    }

    static JsonNode parse(String json) {
        return new Reply(200, null, Kafka.bytes(json)).json();
    }
}
