package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TokenTest {
    private static final Token TOKEN =
            new Token("billing", new Subscription(List.of("a", "b"), null), "5e", "ab", "c0", 42);

    @Test
    void aTokenOfTheFirstReleaseStillOpens() {
        assertThat(Token.decode("NDY3NTQ5ZjEKMQo1ZQphYgpjMAo0MgpiaWxsaW5nCmEsYgo", "billing"))
                .isEqualTo(TOKEN);
    }

    @Test
    void anyGroupAndPatternSurvive() {
        Random random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            Subscription pattern = new Subscription(List.of(), "p" + text(random, "ab,\n\\é生 .*"));
            Token token = Token.newSeat("g" + text(random, "ab,/é生 "), pattern)
                    .forNewMemberAt("ab")
                    .acknowledging(random.nextLong(Long.MAX_VALUE));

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

    private static String text(Random random, String alphabet) {
        return random.ints(random.nextInt(12), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
