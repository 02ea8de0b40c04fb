package dev.sluice.faults;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.RowsApi;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An aggregate and a table over the orders, each of which is its key and a number. */
final class OrderRows {
    static final Map<String, String> SETTINGS = Map.of(
            "sluice.pipelines.sums.type", "aggregate",
            "sluice.pipelines.sums.source", "orders",
            "sluice.pipelines.sums.target", "sums",
            "sluice.pipelines.sums.group-by", "int(value.split(' ')[1]) % 9000",
            "sluice.pipelines.sums.measures.n", "count()",
            "sluice.pipelines.sums.measures.sum", "sum(30.00 - int(value.split(' ')[1]) * 0.01)",
            "sluice.pipelines.latest.type", "table",
            "sluice.pipelines.latest.source", "orders");

    private final Map<String, String> latest = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final Map<String, BigDecimal> sums = new TreeMap<>();

    OrderRows(List<String> orders) {
        for (String order : orders) {
            String[] parts = order.split(" ");
            int number = Integer.parseInt(parts[1]);
            latest.put(parts[0], "\"" + order + "\"");
            counts.merge(String.valueOf(number % 9_000), 1, Integer::sum);
            sums.merge(String.valueOf(number % 9_000), BigDecimal.valueOf(3_000 - number, 2), BigDecimal::add);
        }
    }

    /** Adds how many rows differ from these, as one replica answers and in the target. */
    void check(Api replica, Kafka kafka, Map<String, Long> figures) {
        Map<String, String> totals =
                Maps.transformEntries(sums, (key, sum) -> "{\"n\":" + counts.get(key) + ",\"sum\":" + sum + "}");
        RowsApi aggregate = new RowsApi(replica, "sums").current();
        long wrongSums = differences(totals, aggregate.all("limit=1000"));
        long wrongLatest =
                differences(latest, new RowsApi(replica, "latest").current().all("limit=5"));
        List<String> top = sums.keySet().stream()
                .sorted(Comparator.comparing(sums::get).reversed())
                .limit(1_000)
                .toList();
        boolean topIsRight =
                top.equals(List.copyOf(aggregate.list("top=1000&by=sum").keySet()));
        Map<String, String> written = new HashMap<>();
        kafka.read("sums", row -> written.put(Kafka.text(row.key()), Kafka.text(row.value())));

        figures.put("aggregate rows", (long) totals.size());
        figures.put("table rows", (long) latest.size());
        figures.merge("wrong: aggregate rows", wrongSums + differences(totals, written), Long::sum);
        figures.merge("wrong: table rows", wrongLatest, Long::sum);
        figures.merge("wrong: top lists", topIsRight ? 0L : 1L, Long::sum);
    }

    private static long differences(Map<String, String> expected, Map<String, ?> found) {
        return Sets.symmetricDifference(
                        expected.entrySet(),
                        Maps.transformValues(found, String::valueOf).entrySet())
                .size();
    }
}
