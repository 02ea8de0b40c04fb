package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ByteScanTest {
    private static final byte[] NEAR_MISSES =
            HexFormat.of().parseHex("00090a0b0c0d0e1f202122235b5c5d7f808a8da0a2c3dce2edf0ff");

    @Test
    void findsWhatASearchOfEachByteDoes() {
        Random random = new Random(3);
        for (int round = 0; round < 100_000; round++) {
            byte[] bytes = randomBytes(random);
            int from = random.nextInt(bytes.length + 1);

            assertThat(ByteScan.lineEnd(bytes, from))
                    .isEqualTo(first(bytes, from, value -> value == '\n' || value == '\r'));
            assertThat(ByteScan.plainTextEnd(bytes, from))
                    .isEqualTo(first(bytes, from, value -> value == '"' || value == '\\' || value < ' '));
        }
    }

    @Test
    void takesForUtf8WhatTheJdkDecodes() {
        Random random = new Random(4);
        Set<Boolean> verdicts = new HashSet<>();
        for (int round = 0; round < 50_000; round++) {
            byte[] bytes = round % 2 == 0 ? randomBytes(random) : ("x".repeat(round % 23) + "é𝄞").getBytes(UTF_8);
            byte[] cut = Arrays.copyOf(bytes, Math.max(0, bytes.length - random.nextInt(3)));

            assertThat(ByteScan.isUtf8(cut)).isEqualTo(Arrays.equals(new String(cut, UTF_8).getBytes(UTF_8), cut));
            verdicts.add(ByteScan.isUtf8(cut));
        }
        assertThat(verdicts).hasSize(2);
    }

    private static byte[] randomBytes(Random random) {
        byte[] bytes = new byte[random.nextInt(40)];
        int rarity = 1 + random.nextInt(20);
        for (int at = 0; at < bytes.length; at++) {
            bytes[at] = random.nextInt(rarity) == 0 ? NEAR_MISSES[random.nextInt(NEAR_MISSES.length)] : (byte) 'a';
        }
        return bytes;
    }

    private static int first(byte[] bytes, int from, IntPredicate wanted) {
        return IntStream.range(from, bytes.length)
                .filter(at -> wanted.test(bytes[at] & 0xFF))
                .findFirst()
                .orElse(bytes.length);
    }
}
