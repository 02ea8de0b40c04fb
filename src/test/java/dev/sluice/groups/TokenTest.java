package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.position.Position;
import dev.sluice.problem.Problem;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class TokenTest {
    private static final Token TOKEN =
            new Token("billing", new Subscription(List.of("a", "b"), null), "5e", "ab", "c0", 42, Receipt.NONE);

    @Test
    void aTokenOfTheFirstReleaseStillOpens() {
        assertThat(Token.decode("NDY3NTQ5ZjEKMQo1ZQphYgpjMAo0MgpiaWxsaW5nCmEsYgo", "billing"))
                .isEqualTo(TOKEN);
    }

    @Test
    void anyGroupPatternAndReceiptSurvive() {
        Random random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            Subscription pattern = new Subscription(List.of(), "p" + text(random, "ab,\n\\é生 .*"));
            Token token = Token.newSeat("g" + text(random, "ab,/é生 "), pattern)
                    .forNewMemberAt("ab")
                    .acknowledging(random.nextLong(Long.MAX_VALUE), receipt(random));

            assertThat(Token.decode(token.encode(), token.group())).isEqualTo(token);
        }
    }

    @Test
    void aDamagedTokenIsRefused() {
        byte[] intact = Base64.getUrlDecoder().decode(TOKEN.encode());
        for (int i = 0; i < intact.length; i++) {
            byte[] changed = intact.clone();
            changed[i] ^= 1;
            for (byte[] damaged : List.of(changed, Arrays.copyOf(intact, i))) {
                assertThatThrownBy(() -> Token.decode(Base64.getUrlEncoder().encodeToString(damaged), "billing"))
                        .hasMessageContaining("not one that a poll returned");
            }
        }
    }

    @Test
    void aReceiptStaysSmallHoweverManyPartitionsRest() {
        Map<TopicPartition, Receipt.Claim> claims = new HashMap<>();
        Position position = new Position(Uuid.randomUuid(), Long.MAX_VALUE, Optional.of(Integer.MAX_VALUE));
        for (int i = 0; i < 20_000; i++) {
            OptionalLong base = i < Receipt.MAX_PAGE_PARTITIONS ? OptionalLong.of(-i) : OptionalLong.empty();
            claims.put(new TopicPartition("t".repeat(245) + i % 1_000, i), new Receipt.Claim(position, base));
        }
        Receipt receipt = new Receipt("member", claims);

        assertThat(receipt.encode()).hasSizeLessThan(200_000);
        assertThat(Receipt.decode(receipt.encode()).page()).isEqualTo(receipt.page());
    }

    @Test
    void aMadeUpReceiptOpensOrIsRefused() {
        Random random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder(receipt(random).encode());
            text.insert(random.nextInt(text.length()), ";,:-9z".charAt(i % 6));
            try {
                assertThat(Receipt.decode(text.toString()).claims().values())
                        .allMatch(claim -> claim.to().toCommit().offset() >= 0);
            } catch (Problem refusal) {
                assertThat(refusal).hasMessageContaining("not one that a poll returned");
            }
        }
    }

    private static Receipt receipt(Random random) {
        Map<TopicPartition, Receipt.Claim> claims = new HashMap<>();
        for (int i = random.nextInt(6); i > 0; i--) {
            int topic = random.nextInt(3);
            Optional<Integer> epoch = Optional.of(random.nextInt(-3, 9)).filter(number -> number >= 0);
            claims.put(
                    new TopicPartition("t." + topic, random.nextInt(20)),
                    new Receipt.Claim(
                            new Position(new Uuid(topic, -topic), random.nextLong(Long.MAX_VALUE), epoch),
                            random.nextBoolean() ? OptionalLong.of(random.nextLong()) : OptionalLong.empty()));
        }
        return new Receipt("member", claims);
    }

    private static String text(Random random, String alphabet) {
        return random.ints(random.nextInt(12), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
