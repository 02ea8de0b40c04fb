package dev.sluice.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.json.Json;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.testing.Kafka;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ExpressionTest {
    private static final String ORDER = """
            {"id": 7, "total": 19.90, "huge": 123456789012345678901234567890, "status": "paid", "coupon": null,
             "price": "4.10", "user": {"name": "Zo\\u00eb", "vip": true}, "at": "2027-01-31T10:30:00.5+01:00",
             "items": [{"sku": "a", "qty": 2}, {"sku": "b", "qty": 0.5, "note": null}], "far": 1e999999999}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '⇒', quoteCharacter = '`', textBlock = """
            value.total * 3                                  ⇒ 59.70
            0.1 + 0.20 - value.id                            ⇒ -6.70
            -value.total * -1.0e1                            ⇒ 199.00
            value.huge + 1                                   ⇒ 123456789012345678901234567891
            9223372036854775807 + value.id                   ⇒ 9223372036854775814
            [value.id / 2, value.id / 2.0, value.id % 4]     ⇒ [3,3.5,3]
            double(value.price) * size(value.items)          ⇒ 8.20
            [int(value.total), string(value.total)]          ⇒ [19,"19.90"]
            value.user.vip ? 0 : 4.95                        ⇒ 0
            [value.id == 7.0, value.total > 19, 7.00 in [value.id], [1] == [1.0]] ⇒ [true,true,true,true]
            [type(value.total) == double, type(value.huge) == int]                ⇒ [true,true]
            value['user'].name.upperAscii() + '!'            ⇒ "ZOë!"
            value.items[1]                                   ⇒ {"sku":"b","qty":0.5,"note":null}
            value.items.map(item, item.qty * 2)              ⇒ [4,1.0]
            value.items.exists(value, value.sku == 'b')      ⇒ true
            {'c': value.coupon, 'k': key}                    ⇒ {"c":null,"k":"order-7"}
            [has(value.coupon), has(value.no.such), has(value.user.name)]         ⇒ [false,false,true]
            [value.coupon == null, value.none == null, value.items[5] == null, value != null] ⇒ [true,true,true,true]
            [topic, partition, offset, timestamp, headers.via]                    ⇒ ["orders",1,2,3,"last"]
            timestamp(value.at) + duration('1h')             ⇒ "2027-01-31T10:30:00.500Z"
            value.status.matches('^p.+d$') && 'status' < 'z' ⇒ true
            value.far                                        ⇒ 1e999999999
            """)
    void gives(String expression, String json) {
        assertThat(Kafka.text(on(ORDER, expression).json())).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '⇒', quoteCharacter = '`', textBlock = """
            value.none > 1                        ⇒
            value.coupon != 'test'                ⇒
            !(value.coupon.code == 'a')           ⇒
            headers.none == 'a'                   ⇒
            value.items.all(i, i.note != 'x')     ⇒
            value.none > 1 || value.id == 7       ⇒ true
            value.none > 1 && value.id == 8       ⇒ false
            """)
    void aMissingOrNullFieldIsUnknownAsInSql(String expression, Boolean result) {
        assertThat(on(ORDER, expression).condition()).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '⇒', quoteCharacter = '`', textBlock = """
            value.status > 1        ⇒ > cannot take text and a number
            value.status.code       ⇒ value.status.code leads through something that is no object
            value.items[0].sku.x    ⇒ text has no member "x"
            value.id / 0            ⇒ it divides by zero
            value.far + 1           ⇒ a number has more than 400 digits
            double(value.status)    ⇒ "paid" is no number
            value.id.startsWith('') ⇒ No matching overload for function 'startsWith'
            value.user.age + 1      ⇒ value.user.age is missing or null
            """)
    void aFailureNamesTheExpressionAndTheCause(String expression, String cause) {
        assertThatThrownBy(() -> on(ORDER, expression).json())
                .isInstanceOf(Misfit.class)
                .hasMessageStartingWith("set \"" + expression + "\": " + cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '⇒', quoteCharacter = '`', textBlock = """
            value.total >                       ⇒ at line 1, column 14
            value.a && total > 1                ⇒ at line 1, column 12, undeclared reference to 'total'
            topic > 1                           ⇒ at line 1, column 7
            offset + 1                          ⇒ must give true or false
            value.a.matches(value.b)            ⇒ must be written out
            value.a.matches('(')                ⇒ not in RE2 syntax
            key.matches('((a{999}){999}){999}') ⇒ repeats too much
            ``                                  ⇒ at line 1, column 1
            """)
    void aWrongConditionIsRefused(String expression, String cause) {
        assertThatThrownBy(() -> Expression.condition("where", expression))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("where ")
                .hasMessageContaining(cause);
    }

    @Test
    void lengthAndNestingAreLimited() {
        assertThatThrownBy(() -> Expression.of("key", "1+".repeat(3_000) + "1"))
                .hasMessageContaining("4096 characters");
        for (String deep : List.of(
                "(".repeat(500) + "1" + ")".repeat(500), "key" + ".a".repeat(2_000), "1+".repeat(2_000) + "1")) {
            assertThatThrownBy(() -> Expression.of("key", deep))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining("limit");
        }
    }

    static Stream<String> runaways() {
        return Stream.of(
                "value.list.all(a, value.list.all(b, value.list.all(c, a + b + c >= 0)))",
                "[value.text]" + ".map(a, a + a)".repeat(20),
                "[1]" + ".map(a, [a, a, a, a])".repeat(20),
                "value.text.replace('', value.text)",
                "value.list.map(a, '').join(value.text)",
                "value.text.contains(value.text.substring(50000) + 'b')",
                "value.text.matches('(a{1,30}){1,10}b')",
                "value.list.all(a, value.list.all(b, int('x') > 1 || true)) || true",
                "value.list.map(a, value.text + 'x')");
    }

    @ParameterizedTest
    @MethodSource("runaways")
    void workIsLimited(String expression) {
        String value = "{\"text\":\"" + "a".repeat(100_000) + "\",\"list\":" + Collections.nCopies(2_000, 1) + "}";

        assertThatThrownBy(() -> on(value, expression).json())
                .hasMessageMatching(".*the record takes more than \\d+ steps");
    }

    @Test
    void aLargeRecordMayBeWorkedThrough() {
        String items = Collections.nCopies(20_000, "{\"sku\":\"abc-123\",\"qty\":2,\"price\":1.50}")
                .toString();

        assertThat(on("{\"items\":" + items + "}", "value.items.filter(i, i.qty * i.price > 2).map(i, i.sku).size()")
                        .number())
                .isEqualByComparingTo("20000");
    }

    @Test
    void aValueIsWhatAReadShows() {
        assertThat(on("[INFO] started", "value.startsWith('[INFO]')").condition())
                .isTrue();
        assertThat(on("42", "value == '42'").condition()).isTrue();
        assertThat(on(null, "value == null").condition()).isTrue();
        assertThat(on(null, "value.id > 1").condition()).isNull();
        assertThat(on(Longs.toByteArray(-5), BasicFormat.LONG, "value * 2").number())
                .isEqualByComparingTo("-10");
        assertThat(on(new byte[] {-1}, BasicFormat.AUTO, "value").text())
                .asString()
                .isEqualTo("/w==");
        assertThatThrownBy(() -> on("{\"id\":1", "value.id > 1").condition())
                .hasMessageEndingWith("the value is not JSON");
        assertThatThrownBy(() -> on(new byte[3], BasicFormat.LONG, "value > 1").condition())
                .hasMessageContaining("has 3 bytes");
    }

    @Test
    void aTimeIsTextWithItsZoneOrMilliseconds() {
        assertThat(on(ORDER, "value.at").time())
                .isEqualTo(Instant.parse("2027-01-31T09:30:00.5Z").toEpochMilli());
        assertThat(on(ORDER, "value.total * 1000").time()).isEqualTo(19_900);
        for (String wrong :
                List.of("'2027-01-31T10:30:00'", "'2027-02-30T10:30:00Z'", "''", "true", "-1", "value.huge")) {
            assertThatThrownBy(() -> on(ORDER, wrong).time()).as(wrong).isInstanceOf(Misfit.class);
        }
    }

    @Test
    void aShortcutGivesWhatCelDoes() {
        List<String> sides = List.of(
                "value.id",
                "value.total",
                "value.status",
                "value.coupon",
                "value.user",
                "offset",
                "7",
                "19.9",
                "'paid'");
        for (List<String> parts :
                Lists.cartesianProduct(sides, List.of("==", "!=", "<", "<=", ">", ">=", "+"), sides)) {
            String expression = String.join(" ", parts);
            assertThat(outcomeOf(expression)).as(expression).isEqualTo(outcomeOf("dyn(" + expression + ")"));
        }
    }

    private static String outcomeOf(String expression) {
        try {
            return Kafka.text(on(ORDER, expression).json());
        } catch (Problem | Misfit failure) {
            return failure.getClass().getName();
        }
    }

    /** Any text either compiles, or is refused as a problem; any result is JSON, or a misfit. */
    @Test
    void randomExpressionsFailOnlyInTheStatedWays() {
        List<String> pieces = Splitter.on(' ')
                .splitToList(
                        "value value.total value.items value.user value.none key .sku [0] [ ] ( ) "
                                + "+ - * / % == < in && || ! ? : , 1 2.50 -.5 1e3 0x1e 2u 'a' null has( size( int( double( type( .map(i, i { }");
        Random random = new Random(14);
        int results = 0;
        for (int round = 0; round < 20_000; round++) {
            String text = random.ints(1 + random.nextInt(5), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining(" "));
            try {
                assertThat(Json.isOneValue(on(ORDER, text).json())).as(text).isTrue();
                results++;
            } catch (Problem | Misfit refused) {
                assertThat(refused).as(text).hasMessageStartingWith("set ");
            }
        }
        assertThat(results).isGreaterThan(500);
    }

    private static Evaluator on(String value, String expression) {
        return on(Kafka.bytes(value), BasicFormat.AUTO, expression);
    }

    private static Evaluator on(byte[] value, Format format, String expression) {
        ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>(
                "orders",
                1,
                2,
                3,
                TimestampType.CREATE_TIME,
                0,
                0,
                Kafka.bytes("order-7"),
                value,
                RecordHeaderFactory.headers(),
                Optional.empty());
        record.headers().add("via", Kafka.bytes("first")).add("via", Kafka.bytes("last"));
        Scope scope = new Scope(new Formats(BasicFormat.AUTO, format));
        Evaluator evaluator = scope.bind(Expression.of("set", expression));
        scope.moveTo(record);
        return evaluator;
    }
}
