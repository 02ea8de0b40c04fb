package dev.sluice.pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.sluice.pipelines.RandomOrders.Order;
import dev.sluice.pipelines.RandomOrders.Verdict;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PlainWords;
import dev.sluice.testing.RowsApi;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Every type of pipeline against the plainest computation of the same. {@code -Dseed=2} chooses other records. */
@QuarkusTest
class NaiveComparisonTest extends ServiceTest {
    private static final Map<String, String> MEASURES = ImmutableSortedMap.of(
            "n",
            "count()",
            "sum",
            "sum(value.price * value.qty)",
            "min",
            "min(value.price)",
            "max",
            "max(value.price)",
            "avg",
            "avg(value.price)");

    private final List<Order> orders = new ArrayList<>();
    private final List<String> made = new ArrayList<>();
    private String source;

    @AfterEach
    void deletePipelines() {
        made.forEach(name -> api.delete("/api/pipelines/" + name));
    }

    @Test
    void everyTypeGivesWhatANaiveComputationDoes() {
        source = kafka.newTopic(Kafka.uniqueName("orders"), 3, Map.of("retention.ms", "-1"));
        make(
                "pipe",
                Map.of(
                        "key",
                        "value.shop",
                        "set",
                        Map.of("/twice", "value.qty * 2"),
                        "remove",
                        List.of("/card/number")));
        make(
                "aggregate",
                Map.of(
                        "groupBy",
                        "value.shop",
                        "measures",
                        MEASURES,
                        "window",
                        "1m",
                        "grace",
                        "1h",
                        "time",
                        "value.at"));
        make("table", Map.of());
        make("word-count", Map.of("field", "/note"));
        make("line-split", Map.of("field", "/note"));
        RandomOrders generator = new RandomOrders(Long.getLong("seed", 1));
        // Rounds are committed one by one, so rows that are stored rise and fall.
        for (int round = 0; round < 4; round++) {
            List<Order> more = IntStream.range(orders.size(), orders.size() + 3_000)
                    .mapToObj(generator::next)
                    .toList();
            orders.addAll(more);
            kafka.write(more.stream().map(order -> order.to(source)).toList());
            checkAggregate(rows("aggregate"));
            checkTable(rows("table"));
        }
        checkPipe();
        checkWords();
    }

    private void checkPipe() {
        List<Order> piped = passing().filter(order -> hasShop(order.tree())).toList();
        List<String> expected = piped.stream()
                .map(order -> {
                    ObjectNode value = order.tree().deepCopy();
                    value.put("twice", value.get("qty").decimalValue().multiply(BigDecimal.valueOf(2)));
                    if (value.get("card") instanceof ObjectNode card) {
                        card.remove("number");
                    }
                    return value.get("shop").asText() + "=" + value;
                })
                .toList();

        assertSkips("pipe", passing().count() - piped.size(), 0);
        assertTarget(
                "pipe",
                record -> Kafka.text(record.key()) + "=" + RandomOrders.parse(Kafka.text(record.value())),
                expected);
    }

    private void checkAggregate(RowsApi rows) {
        List<JsonNode> taken = passing()
                .map(Order::tree)
                .filter(order -> hasShop(order)
                        && order.hasNonNull("at")
                        && order.get("at").isValueNode())
                .filter(order -> !order.path("price").isObject())
                .toList();
        Map<String, JsonNode> totals = aggregate(taken.stream());

        assertSkips(
                "aggregate",
                passing().count() - taken.size(),
                taken.stream().filter(order -> !order.hasNonNull("price")).count());
        assertThat(rows.all("limit=700").toString()).isEqualTo(totals.toString());
        assertTops(rows, "", totals);
        Map<String, JsonNode> early =
                aggregate(taken.stream().filter(order -> minuteOf(order) >= 2 && minuteOf(order) < 7));
        String range = "&from=" + (RandomOrders.START + 120_000) + "&to=" + (RandomOrders.START + 420_000);
        assertThat(rows.all("limit=700" + range).toString()).isEqualTo(early.toString());
        assertTops(rows, range, early);
        assertThat(rows.list("key=3" + range).get("3")).isEqualTo(early.get("3"));
        assertThat(rows.get("key=3&series=true").ok().path("rows")).isNotEmpty().allSatisfy(row -> {
            long minute = (Instant.parse(row.path("from").asText()).toEpochMilli() - RandomOrders.START) / 60_000;
            assertThat(row.path("value"))
                    .isEqualTo(aggregate(taken.stream().filter(order -> minuteOf(order) == minute))
                            .get("3"));
        });
        await().untilAsserted(() -> {
            Map<String, JsonNode> written = new TreeMap<>();
            kafka.read(
                    nameOf("aggregate"),
                    row -> written.put(Kafka.text(row.key()), RandomOrders.parse(Kafka.text(row.value()))));
            assertThat(written).isEqualTo(totals);
        });
    }

    private static void assertTops(RowsApi rows, String range, Map<String, JsonNode> expected) {
        for (String measure : MEASURES.keySet()) {
            for (String prefix : List.of("", "é1")) {
                assertThat(List.copyOf(rows.list("top=1000&by=" + measure + "&prefix="
                                        + URLEncoder.encode(prefix, UTF_8) + range)
                                .keySet()))
                        .as(measure)
                        .isEqualTo(expected.keySet().stream()
                                .filter(key -> key.startsWith(prefix)
                                        && expected.get(key).hasNonNull(measure))
                                .sorted(Comparator.comparing(key -> expected.get(key)
                                        .get(measure)
                                        .decimalValue()
                                        .negate()))
                                .limit(1_000)
                                .toList());
            }
        }
    }

    private static Map<String, JsonNode> aggregate(Stream<JsonNode> taken) {
        Map<String, JsonNode> rows = new TreeMap<>();
        taken.collect(Collectors.groupingBy(order -> order.get("shop").asText()))
                .forEach((shop, group) -> {
                    List<JsonNode> priced = group.stream()
                            .filter(order -> order.hasNonNull("price"))
                            .toList();
                    List<BigDecimal> prices = priced.stream()
                            .map(order -> order.get("price").decimalValue())
                            .sorted(Comparator.comparing(BigDecimal::scale).reversed())
                            .toList();
                    Map<String, Optional<BigDecimal>> row = new TreeMap<>(Map.of(
                            "n", Optional.of(BigDecimal.valueOf(group.size())),
                            "sum",
                                    priced.stream()
                                            .map(order -> order.get("price")
                                                    .decimalValue()
                                                    .multiply(order.get("qty").decimalValue()))
                                            .reduce(BigDecimal::add),
                            "min", prices.stream().reduce(BigDecimal::min),
                            "max", prices.stream().reduce(BigDecimal::max),
                            "avg",
                                    prices.stream()
                                            .reduce(BigDecimal::add)
                                            .map(sum -> sum.divide(
                                                    BigDecimal.valueOf(prices.size()), MathContext.DECIMAL128))));
                    rows.put(
                            shop,
                            RandomOrders.parse(row.entrySet().stream()
                                    .map(cell -> "\"" + cell.getKey() + "\":"
                                            + cell.getValue()
                                                    .map(BigDecimal::toPlainString)
                                                    .orElse("null"))
                                    .collect(Collectors.joining(",", "{", "}"))));
                });
        return rows;
    }

    /** Each partition's last record of a key competes with the highest timestamp that the key has had there. */
    private void checkTable(RowsApi rows) {
        List<Order> taken = orders.stream()
                .filter(order -> order.text() == null || order.verdict() == Verdict.PASSES)
                .toList();
        Map<String, JsonNode> expected = new TreeMap<>();
        taken.stream()
                .filter(order -> order.key() != null)
                .collect(Collectors.groupingBy(Order::key))
                .forEach((key, all) -> {
                    int partition = Collections.max(all, Comparator.comparing(Order::timestamp))
                            .partition();
                    Order last = Iterables.getLast(Iterables.filter(all, order -> order.partition() == partition));
                    if (last.text() != null) {
                        expected.put(key, last.tree());
                    }
                });

        assertSkips(
                "table",
                taken.stream().filter(order -> order.key() == null).count(),
                -orders.stream().filter(order -> order.text() == null).count());
        assertThat(rows.all("limit=50").toString()).isEqualTo(expected.toString());
    }

    private void checkWords() {
        List<String> lines = passing()
                .map(order -> order.tree().path("note"))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
        long withoutText = passing()
                .filter(order ->
                        !order.tree().has("note") || order.tree().get("note").isObject())
                .count();

        assertThat(Maps.transformValues(
                        rows("word-count").all("limit=7"),
                        row -> row.path("count").asLong()))
                .isEqualTo(PlainWords.count(lines));
        assertSkips("word-count", withoutText, 0);
        assertSkips("line-split", withoutText, 0);
        assertTarget(
                "line-split",
                record -> Kafka.text(record.value()),
                lines.stream()
                        .flatMap(line -> PlainWords.unicode(line).stream())
                        .toList());
    }

    /** The numbers are those beyond what {@code where} causes. */
    private void assertSkips(String type, long deadLetters, long missing) {
        JsonNode skips = new Counts(api, nameOf(type)).caughtUp().path("skips");
        Multiset<Verdict> verdicts = HashMultiset.create(Lists.transform(orders, Order::verdict));

        assertThat(skips.path("deadLetters").asLong()).as(type).isEqualTo(verdicts.count(Verdict.DEAD) + deadLetters);
        assertThat(skips.path("missingField").asLong()).as(type).isEqualTo(verdicts.count(Verdict.MISSING) + missing);
    }

    private void assertTarget(
            String type, Function<ConsumerRecord<byte[], byte[]>, String> text, List<String> expected) {
        await().untilAsserted(() -> assertThat(
                        kafka.read(nameOf(type)).stream().map(text).sorted().toList())
                .isEqualTo(expected.stream().sorted().toList()));
    }

    private void make(String type, Map<String, Object> settings) {
        Map<String, Object> body = new HashMap<>(settings);
        body.putAll(Map.of("type", type, "source", source, "where", RandomOrders.WHERE, "threads", 1));
        body.put("partitions", type.equals("aggregate") ? 1 : 2);
        if (!type.equals("table")) {
            body.put("target", nameOf(type));
        }
        made.add(nameOf(type));
        api.send("PUT", "/api/pipelines/" + nameOf(type), body).expect(201);
    }

    private RowsApi rows(String type) {
        return new RowsApi(api, nameOf(type)).current();
    }

    private String nameOf(String type) {
        return source + "-" + type;
    }

    private Stream<Order> passing() {
        return orders.stream().filter(order -> order.verdict() == Verdict.PASSES);
    }

    private static boolean hasShop(JsonNode order) {
        return order.hasNonNull("shop") && order.get("shop").isValueNode();
    }

    private static long minuteOf(JsonNode order) {
        JsonNode at = order.get("at");
        return ((at.isNumber() ? at.asLong() : Instant.parse(at.asText()).toEpochMilli()) - RandomOrders.START)
                / 60_000;
    }
}
