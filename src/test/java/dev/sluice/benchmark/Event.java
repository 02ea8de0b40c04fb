package dev.sluice.benchmark;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;

/** An order in a web shop: about 190 bytes of JSON. */
record Event(
        long id,
        Instant time,
        String url,
        String status,
        BigDecimal amount,
        String user,
        String email,
        String card,
        String country) {
    static final String TEST = "test";
    /** {@link #isReal} as Sluice's expression. */
    static final String IS_REAL = "value.status != '" + TEST + "'";

    private static final ObjectReader JSON =
            JsonMapper.builder().addModule(new JavaTimeModule()).build().readerFor(Event.class);

    /** Makes 59.7 equal to 59.70. */
    Event {
        amount = amount.setScale(2);
    }

    static Event parse(byte[] json) {
        try {
            return JSON.readValue(json);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    boolean isReal() {
        return !status.equals(TEST);
    }

    Event withEmail(String other) {
        return new Event(id, time, url, status, amount, user, other, card, country);
    }

    String json() {
        return "{\"id\":" + id + ",\"time\":\"" + time + "\",\"url\":\"" + url + "\",\"status\":\"" + status
                + "\",\"amount\":" + amount + ",\"user\":\"" + user + "\",\"email\":\"" + email + "\",\"card\":\""
                + card + "\",\"country\":\"" + country + "\"}";
    }
}
