package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;

/**
 * A row as a query finds it.
 *
 * @param key in UTF-8
 * @param window its start, in a series
 */
public record Row(byte[] key, byte[] stored, long window) {
    static final Comparator<Row> BY_KEY = Comparator.comparing(Row::key, Arrays::compareUnsigned);

    Row(byte[] key, byte[] stored) {
        this(key, stored, 0);
    }

    public String keyText() {
        return new String(key, UTF_8);
    }

    boolean startsWith(byte[] prefix) {
        return RowKeys.startsWith(key, prefix);
    }
}
