package dev.sluice.benchmark;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;

/** Count and sum by URL in the Streams DSL. It binds only three fields, and shuffles and stores binary cents. */
final class TextbookAggregate {
    private static final ObjectReader ORDERS = new ObjectMapper().readerFor(Order.class);
    private static final Serde<Sums> SUMS =
            Serdes.serdeFrom((topic, sums) -> sums.bytes(), (topic, bytes) -> bytes == null ? null : Sums.of(bytes));

    private TextbookAggregate() {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Order(String url, String status, BigDecimal amount) {
        static Order parse(byte[] json) {
            try {
                return ORDERS.readValue(json);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private record Sums(long orders, long cents) {
        static Sums of(byte[] bytes) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            return new Sums(buffer.getLong(), buffer.getLong());
        }

        byte[] bytes() {
            return ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(orders)
                    .putLong(cents)
                    .array();
        }

        String json() {
            return "{\"orders\":" + orders + ",\"revenue\":" + BigDecimal.valueOf(cents, 2) + "}";
        }
    }

    static KStream<String, String> totals(StreamsBuilder builder, String source) {
        return builder.stream(source, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .mapValues(Order::parse)
                .filter((key, order) -> !order.status().equals(Event.TEST))
                .map((key, order) -> KeyValue.pair(
                        order.url(), order.amount().movePointRight(2).longValueExact()))
                .groupByKey(Grouped.with(Serdes.String(), Serdes.Long()))
                .aggregate(
                        () -> new Sums(0, 0),
                        (url, cents, sums) -> new Sums(sums.orders() + 1, sums.cents() + cents),
                        Materialized.with(Serdes.String(), SUMS))
                .toStream()
                .mapValues(Sums::json);
    }
}
