package dev.dewpoint.input.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables as pandas, NumPy, R, PostgreSQL and spreadsheets save them. */
class SavedTablesTest {
    private static final String EDGES = "edges: [{relation: in, dst: g}]";
    private static final String NUMBER = "node: {type: p, features: [{number: n}]}";
    private static final String DATE = "node: {type: p, features: [{date: d}]}";

    @TempDir
    private Path folder;

    /** Each was written by the program that its name gives, from the same three tuples. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "pandas-lists.csv",
                "pandas-tuples.csv",
                "pandas-arrays.tsv",
                "pandas-scalars.csv",
                "pandas-records.json",
                "pandas-indented.json",
                "r.csv",
                "r-semicolons.csv",
                "r.tsv",
                "postgres.csv",
                "postgres.tsv",
                "postgres-no-header.tsv",
                "postgres-unaligned.txt",
                "postgres.json"
            })
    void everyProgramGivesTheSameTuples(String name) throws IOException {
        String mapping = (name.contains("no-header") ? "header: [id, n, b, d, v, g, tags], " : "")
                + "node: {type: p, features: [{number: n}, {number: b}, {date: d}, {vector: v, width: 2}]},"
                + " edges: [{relation: in, dst: g}, {relation: in, dst: tags}], label: {column: b, values: {true: a, false: b}}";
        assertThat(read(mapping, Path.of("src/test/resources/tables", name)))
                .containsExactly(
                        "1=[1.5, 1.0, 19796.438, 1.0, 2.5]",
                        "1>\"Big\" Jo",
                        "1>Lee, Ann",
                        "1>O'Ray \"B\"",
                        "1:a",
                        "2=[0.0, 0.0, 365.0, 1.0E-9, -3.0]",
                        "2:b",
                        "100000=[3.0, 1.0, 0.0, 0.0, 1.0]",
                        "100000>x\ty",
                        "100000>a\\b",
                        "100000:a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            ['Lee, Ann', None, "O'Ray"] ~ Lee, Ann/O'Ray
            {'a', 'b'} ~ a/b
            ('a',) ~ a
            [1 2  3] ~ 1/2/3
            array(['a', 'b'], dtype=object) ~ a/b
            [0:1]={a b,NULL,"c,d"} ~ a b/c,d
            ["\\u00e9", null] ~ é
            c("NA", NA) ~ NA
            [REC], Up [2009] ~ [REC]/Up [2009]
            ['Tis Pity, Up [2009]] ~ 'Tis Pity/Up [2009]
            (500) Days, Up (2009) ~ (500) Days/Up (2009)
            """)
    void aListHasItsItems(String field, String items) throws IOException {
        assertThat(read("columns: {g: {split: ','}}, " + EDGES, "id\tg\n1\t" + field + "\n"))
                .containsExactlyElementsOf(Arrays.stream(items.split("/", -1))
                        .map(item -> "1>" + item)
                        .toList());
    }

    @Test
    void bracketsAloneMakeNoList() throws IOException {
        assertThat(read(EDGES, "id,g\n1,[deleted]\n2,{5F-2A}\n")).containsExactly("1>[deleted]", "2>{5F-2A}");
    }

    @Test
    void theFileShowsWhetherNaIsAName() throws IOException {
        assertThat(read(EDGES, "\"id\",\"g\"\n1,\"NA\"\n2,NA\n")).containsExactly("1>NA");
        assertThat(read(EDGES, "id,g\n1,7\n2,NA\n3,None\n4,#N/A\n")).containsExactly("1>7");
        assertThat(read(EDGES, "id,n,g\n1,2,red\n2,NA,NA\n")).containsExactly("1>red");
        assertThat(read(EDGES, "id,g\n1,EU\n2,NA\n")).containsExactly("1>EU", "2>NA");
        String doubt = "id,g\n1,red\n2,NA\n";
        refuses(EDGES, doubt, "line 3: g: \"NA\" may be a missing value or a name");
        assertThat(read("blank: [NULL, NA], " + EDGES, doubt)).containsExactly("1>red");
        assertThat(read("blank: [], " + EDGES, doubt)).containsExactly("1>red", "2>NA");
        String words = IntStream.range(0, 26 * 26)
                .mapToObj(tuple -> "1,w%c%c\n".formatted('a' + tuple / 26, 'a' + tuple % 26))
                .collect(Collectors.joining());
        assertThat(read(EDGES, "id,g\n2,null\n" + words)).startsWith("2>null");
    }

    @Test
    void idsThatWereSavedAsNumbersAreRestored() throws IOException {
        assertThat(read(EDGES, "# id g\n1.000000000000000000e+00 1.230000000000000000e+02\n"))
                .containsExactly("1>123");
        assertThat(read(EDGES, "id,g\n=\"007\",12E3\n")).containsExactly("007>12E3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            1.23E+11 ~ has lost digits
            1,23457E+11 ~ has lost digits
            1.23457e+06 ~ has lost digits
            1.2345678901234568e+16 ~ has lost digits
            9007199254740994.0 ~ has lost digits
            2-Sep ~ was turned into a date
            `#REF!` ~ is a spreadsheet's error
            """)
    void aDamagedIdIsRefused(String id, String cause) {
        refuses(EDGES, "id;g\n1;a\n2;" + id + "\n", "line 3: g: ", id, cause);
    }

    @Test
    void anArrayThatWasCutShortIsRefused() {
        refuses("node: {type: p, features: [{vector: v, width: 4}]}", "id,v\n1,[1. 2. ... 8. 9.]\n", "was cut short");
        refuses("columns: {g: {split: ','}}, " + EDGES, "id,g\n1,['a' 'b' ... 'y' 'z']\n", "was cut short");
    }

    @Test
    void aTimeOfDigitsIsReadByItsColumn() throws IOException {
        assertThat(read(DATE, "id,d\n1,20240314120000\n2,202403141200\n3,20240314T120000Z\n4,20240314120000000\n"))
                .containsExactly("1=[19796.5]", "2=[19796.5]", "3=[19796.5]", "4=[19796.5]");
        assertThat(read(DATE, "id,d\n1,1710417600000\n2,202403141200\n3,86400000\n"))
                .containsExactly("1=[19796.5]", "2=[2342.629]", "3=[1.0]");
        refuses(DATE, "id,d\n1,2024031412\n", "2024031412 may be a date with its hour");
        refuses(DATE, "id,d\n1,20241314120000\n", "is not a date");
    }

    @Test
    void anAccountantsNumbersAreRead() throws IOException {
        assertThat(read(NUMBER, "id\tn\n1\t($1,234.50)\n2\t$ -\n3\t<NA>\n"))
                .containsExactly("1=[-1234.5]", "2=[0.0]", "3=[0.0]");
    }

    @Test
    void aQuoteBetweenTabsIsTextWhereTheFileShowsIt() throws IOException {
        assertThat(read(EDGES, "id\tg\n1\t\"Heroes\"\n2\t\"Weird Al\n3\t12\"\n"))
                .containsExactly("1>\"Heroes\"", "2>\"Weird Al", "3>12\"");
        assertThat(read(EDGES, "id\tg\n1\t\"two\nlines\"\n")).containsExactly("1>two\nlines");
        String beyondTheSample = ("1\ta\t" + "x".repeat(1000) + "\n").repeat(1100);
        assertThat(read(EDGES, "id\tg\tnote\n" + beyondTheSample + "2\t\"Big Jo\" Band\t\n"))
                .endsWith("2>\"Big Jo\" Band");
    }

    @Test
    void aTupleOfTotalsIsNoNodeButAFirmOfThatNameIs() throws IOException {
        assertThat(read(NUMBER, "id,n\n1,2\nEast Total,2\nGrand Total,2\n")).containsExactly("1=[2.0]");
        assertThat(read(NUMBER, "id,n\nBP,2\nEni,3\nTOTAL:,5\n")).containsExactly("BP=[2.0]", "Eni=[3.0]");
        assertThat(read(NUMBER, "id,n\nBP,2\nTotal,4\nEni,3\n")).contains("Total=[4.0]");
        assertThat(read(NUMBER, "id,n,g\nBP,2,UK\nEni,3,IT\nTotal,5,FR\n")).contains("Total=[5.0]");
        refuses(NUMBER, "id,n,g\nBP,2,UK\nTotal,4,\n", "line 3: \"Total\" may start a row of totals");
    }

    @Test
    void jsonThatHasNoTuplesIsRefused() {
        refuses(NUMBER, "{\"id\":{\"0\":1},\"n\":{\"0\":2}}", "orient=\"records\"");
        refuses(NUMBER, "[[1,2]]", "in an array or one per line");
        refuses(NUMBER, "[{\"id\":1,\"n\":2},\n{\"id\":2,\"n\":\"x\"}]", "line 2: n: \"x\" is not a number");
        refuses(NUMBER, "[{\"id\":1,\"n\":2},\n", "line 2: not valid JSON");
    }

    @Test
    void theConfigNamesTheColumnsOfAFileWithoutAHeader() throws IOException {
        for (String text : List.of("1\ta\n2\tb\n", "# Two links\n1 a\n2 b\n", "ID,G\n1,a\n2,b\n")) {
            assertThat(read("header: [id, g], " + EDGES, text)).containsExactly("1>a", "2>b");
        }
        refuses(EDGES, "1\ta\n", "list its columns under tables.t.header");
        refuses("header: [id, g], " + EDGES, "1,a,x\n2,b\n", "line 1: has 3 fields");
    }

    @Test
    void aHeaderIsFoundBesideASpreadsheetsEmptyColumns() throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "Links,,,,\nid,g,,,\n1,a,,,\n");
        assertThat(Sample.of(file, 1000, List.of()).columns()).startsWith("id", "g");
    }

    @Test
    void aBlankOrAFractionCanBeGivenAClass() throws IOException {
        String label = "label: {column: y, values: {'\\N': a, '3.0': b}}";
        assertThat(read(label, "id,y\n1,\\N\n2,3.0\n3,\n4,NULL\n")).containsExactly("1:a", "2:b");
        assertThat(read(label, "{\"id\":1,\"y\":null}\n")).containsExactly("1:a");
        assertThat(read("label: {column: y, values: {'': b}}", "id,y\n1,a\n2,\n"))
                .containsExactly("1:a", "2:b");
    }

    @Test
    void aFolderGivesTheFilesThatTheConfigNames() throws IOException {
        Files.writeString(folder.resolve("links.txt"), "id\tg\n1\ta\n");
        Files.writeString(folder.resolve("links.xlsx"), "PK");
        Files.writeString(folder.resolve("backup.csv"), "id,g\n1,old\n");
        assertThat(read("file: links.txt, " + EDGES, folder)).containsExactly("1>a");
        assertThat(read("file: links*, " + EDGES, folder)).containsExactly("1>a");
    }

    private void refuses(String mapping, String text, String... message) {
        assertThatThrownBy(() -> read(mapping, text))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll(message);
    }

    private List<String> read(String mapping, String text) throws IOException {
        return read(mapping, Files.writeString(folder.resolve("t.csv"), text));
    }

    /** Nodes as ID=FEATURES, edges as SRC>DST, and labels as ID:CLASS. */
    private static List<String> read(String mapping, Path path) throws IOException {
        Config config = ConfigSource.ofText(
                        "test", """
                name: t
                nodes: {p: {%s}, g: {implicit: true}}
                relations: {in: {from: p, to: g}}
                target: {type: p, classes: [a, b]}
                tables: {t: {key: id, %s}}
                """.formatted(mapping.contains("node:") ? "" : "features: 1", mapping))
                .resolve();
        List<String> found = new ArrayList<>();
        new Tables(config, path, null)
                .<List<Event>>read(
                        ArrayList::new,
                        (events, tuple) -> events.addAll(tuple.events()),
                        events -> events.forEach(event -> describe(event, config, found)),
                        Lines.FAIL,
                        Progress.NONE);
        return found;
    }

    private static void describe(Event event, Config config, List<String> found) {
        if (event instanceof Event.TableTuple tuple) {
            tuple.events().forEach(part -> describe(part, config, found));
        } else if (event instanceof Event.Node node) {
            found.add(node.id() + "="
                    + Arrays.toString(Packed.unpack(
                            node.features(), config.schema().type(node.type()).features())));
        } else if (event instanceof Event.Edge edge) {
            found.add(edge.src() + ">" + edge.dst());
        } else if (event instanceof Event.Label label && label.classes().length > 0) {
            found.add(label.id() + ":" + config.schema().classes().get(label.classes()[0]));
        }
    }
}
