package dev.sluice.pipelines.words;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sluice.testing.Installed;
import dev.sluice.testing.PlainWords;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenizerTest {
    private static final WordRules UNICODE = new WordRules(TokenizerType.UNICODE, WordRules.LATEST);

    private final Tokenizer unicode = UNICODE.newTokenizer();
    private final Tokenizer first = new WordRules(TokenizerType.UNICODE, 1).newTokenizer();
    private final Tokenizer ascii = new WordRules(TokenizerType.ASCII, WordRules.LATEST).newTokenizer();

    private static List<String> words(BiConsumer<byte[], WordSink> splitter, String text) {
        List<String> words = new ArrayList<>();
        splitter.accept(
                text.getBytes(UTF_8), (utf8, offset, length) -> words.add(new String(utf8, offset, length, UTF_8)));
        return words;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            "a  b"                    | a b
            " a"                      | a
            Café cafe\u0301           | café café
            Straße                    | straße
            Привет мир                | привет мир
            안녕 세상                  | 안녕 세상
            生产者和消费者              | 生产 者 和 消费 者
            ภาษาไทยง่าย                | ภาษา ไทย ง่าย
            ΟΔΟΣ                      | οδος
            can't stop, 3,141.5 -- __ | can't stop 3,141.5
            well-known 😀 snake_case  | well known snake_case
            I don’t know, don't       | i don't know don't
            _really_ __né__ _don’t_   | really né don't
            God:for 12:30             | god for 12 30
            Dieu:écoute a：b           | dieu écoute a b
            """)
    void findsWholeWords(String text, String expected) {
        assertThat(words(unicode::splitFolded, text)).containsExactly(expected.split(" "));
    }

    @Test
    void ignoresTheDefaultLocale() {
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            assertThat(words(UNICODE.newTokenizer()::splitFolded, "TITLE é")).containsExactly("title", "é");
            assertThat(words(unicode::splitFolded, "TITLE")).containsExactly("title");
            assertThat(words(ascii::splitFolded, "TITLE")).containsExactly("title");
            assertThat(Folding.fold("TITLE")).isEqualTo("title");
        } finally {
            Locale.setDefault(usual);
        }
    }

    @Test
    void fastPathEqualsIcuForEveryAsciiCharacterBetweenEveryKind() {
        List<String> neighbours = List.of("", "a", "Z", "7", "_", ":", ".", "'", ",", " ", "a.", "1,");
        for (char character = 0; character < 128; character++) {
            for (List<String> around : Lists.cartesianProduct(neighbours, neighbours)) {
                assertEqualsTheDefinition(around.get(0) + character + around.get(1));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "abXY019__..''::,,;;\"  \t\r\n-@#",
                "aeIi1__.'’:：  ÉéßẞİıΣσΟЖжЙ\u0301\u0306\u0307\u00ad\u200d\ufeff\u212a\u212bǅ한\u1112\u1161\u11ab生产カ\u3099ไทย😀𐐀"
            })
    void fastPathsEqualTheDefinitionsOnRandomText(String alphabet) {
        int[] codePoints = alphabet.codePoints().toArray();
        Random random = new Random(7);
        for (int round = 0; round < 20_000; round++) {
            int length = round % 2_000 == 0 ? 5_000 : random.nextInt(14);
            int[] text = random.ints(length, 0, codePoints.length)
                    .map(index -> codePoints[index])
                    .toArray();
            assertEqualsTheDefinition(new String(text, 0, length));
        }
    }

    @Test
    void foldsEveryCharacterAsIcuDoes() {
        IntStream.range(0x80, 0x10000)
                .filter(code -> !Character.isSurrogate((char) code))
                .mapToObj(code -> "A" + (char) code + " " + (char) code + (char) code)
                .forEach(text -> assertThat(words(unicode::splitFolded, text)).isEqualTo(PlainWords.folded(text)));
    }

    private void assertEqualsTheDefinition(String text) {
        assertThat(List.of(
                        words(unicode::split, text),
                        words(unicode::splitFolded, text),
                        words(first::split, text),
                        words(first::splitFolded, text),
                        words(ascii::split, text),
                        words(ascii::splitFolded, text)))
                .as("%s", text)
                .isEqualTo(List.of(
                        PlainWords.unicode(text),
                        PlainWords.folded(text),
                        PlainWords.segments(text),
                        PlainWords.folded(text, PlainWords::segments),
                        PlainWords.ascii(text),
                        PlainWords.asciiFolded(text)));
    }

    @Test
    void agreesWithUnicodesOwnTests() throws IOException {
        List<String> cases =
                Files.readAllLines(Installed.file("/usr/share/unicode/auxiliary/WordBreakTest.txt")).stream()
                        .filter(line -> line.startsWith("÷"))
                        .map(line -> line.substring(0, line.indexOf('#')))
                        .toList();
        assertThat(cases).hasSizeGreaterThan(1_000);
        // U+2701 is an emoji in the Unicode 15 of Debian 12, and no longer in the Unicode 17 of ICU.
        assertThat(cases.stream().filter(line -> !line.contains("200D × 2701")).filter(line -> {
                    List<String> segments = segmentsOf(line);
                    List<String> expected = segments.stream()
                            .filter(segment -> segment.codePoints().anyMatch(Character::isLetterOrDigit))
                            .toList();
                    return !words(first::split, String.join("", segments)).equals(expected);
                }))
                .isEmpty();
    }

    private static List<String> segmentsOf(String line) {
        return Splitter.on('÷')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(line)
                .map(segment -> Splitter.on('×')
                        .trimResults()
                        .splitToStream(segment)
                        .map(hex -> Character.toString(Integer.parseInt(hex, 16)))
                        .collect(Collectors.joining()))
                .toList();
    }
}
