package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.testing.Exports;
import dev.dewpoint.testing.NaiveGraph;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables as files, however they were saved. */
class TablesTest {
    private static final String CONFIG = """
            name: films
            nodes: {film: {}, person: {implicit: true}}
            relations: {acts_in: {from: person, to: film}, follows: {from: film, to: film}}
            target: {type: film, classes: [Chile, Kenya]}
            tables:
              films:
                key: film_id
                time: added
                columns: {cast: {split: "/"}, country: {split: "/"}}
                node:
                  type: film
                  features: [{number: score, minus: 1}, {date: added}, {category: rating, width: 7}, {words: plot, width: 11}]
                edges: [{relation: acts_in, src: cast}, {relation: follows, dst: prequel}]
                label: {column: country}
            """;

    private static final String CLEAN = """
            film_id,score,added,rating,plot,cast,prequel,country
            1,2.5,1970-01-31,PG,A dog,old/p1,2,Kenya
            2,,1970-01-13,,,p2,,/Chile
            3,1234,,R,"Cats, cats!", p1 / p2 /p1,1,Peru/Chile
            1,2.5,1970-02-01,PG,A dog,p1,3,Kenya
            """;

    @TempDir
    private Path folder;

    static Stream<String> spellings() {
        String semicolons = CLEAN.replace(',', ';').replace("Cats;", "Cats,");
        return Stream.of(
                semicolons,
                semicolons.replace("2.5", "2,5").replace("1234", "1.234"),
                CLEAN.replace(',', '\t'),
                CLEAN.replace("2.5", "\"2,5\""),
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("film_id,score", " Film ID , SCORE").replace("Kenya", "kenya"),
                CLEAN.replace("\n", "\n\n,,,,,,,\n"),
                "Films, as of 1970\n\n" + CLEAN,
                CLEAN.replace("1970-01-31", "31-Jan-70")
                        .replace("1970-01-13", "\" January 13, 1970\"")
                        .replace("1970-02-01", "1 Feb 1970 12:00 AM"),
                CLEAN.replace("1970-01-31", "31.01.1970")
                        .replace("1970-01-13", "13.01.1970")
                        .replace("1970-02-01", "01.02.1970"),
                CLEAN.replace("1970-01-31", "1/31/1970")
                        .replace("1970-01-13", "19700113")
                        .replace("1970-02-01", "2/1/1970"),
                CLEAN.replace(",3,Kenya", ",3.0,Kenya").replace("2,,", "2,NaN,").replace("p2,,", "p2,NULL,"),
                """
                {"film_id":2,"added":"1970-01-13","cast":["p2"],"country":"Chile"}
                {"film_id":3,"score":1234,"rating":"R","plot":"cats","cast":"p1/p2","prequel":1,"country":["Peru"]}
                {"film_id":1,"score":2.5,"added":"1970-02-01T01:00+01:00","rating":"pg","plot":"a dog","cast":["p1"],"prequel":3.0,"country":"Kenya"}
                """);
    }

    @Test
    void aRowBecomesANodeItsEdgesAndItsLabelAndTheLastOfAKeyWins() throws IOException {
        export(CLEAN).succeeds();
        Schema schema = ConfigSource.ofText("test", CONFIG).resolve().schema();
        Exports.check(
                new NaiveGraph(
                        schema,
                        List.of(
                                new Event.Node(0, "1", features(1.5f, 31, "pg", "a", "dog"), false),
                                new Event.Node(0, "2", features(0, 12, null), false),
                                new Event.Node(0, "3", features(1233, 0, "r", "cats"), false),
                                new Event.Edge(0, "p1", "1", "", false),
                                new Event.Edge(0, "p2", "2", "", false),
                                new Event.Edge(0, "p1", "3", "", false),
                                new Event.Edge(0, "p2", "3", "", false),
                                new Event.Edge(1, "3", "1", "", false),
                                new Event.Edge(1, "1", "3", "", false),
                                new Event.Label("1", new int[] {1}, Split.TRAIN, false),
                                new Event.Label("2", new int[] {0}, Split.TRAIN, false))),
                folder.resolve("out"));
        assertThat(folder.resolve("out"))
                .content(StandardCharsets.ISO_8859_1)
                .contains("\\\"encoding\\\":\\\"words\\\",\\\"name\\\":\\\"plot\\\",\\\"start\\\":9");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void anotherSpellingGivesTheSameGraph(String text) throws IOException {
        export(CLEAN).succeeds();
        byte[] expected = Files.readAllBytes(folder.resolve("out"));
        export(text).succeeds();
        assertThat(folder.resolve("out")).hasBinaryContent(expected);
    }

    @Test
    void whatIsAmbiguousOrWrongIsRefusedByPlaceAndCause() throws IOException {
        export(CLEAN.replace("2.5", "\"2,500\""))
                .failsWith(1, "line 2: score: \"2,500\" may have a decimal mark or a mark for thousands");
        export(CLEAN.replace("1970-02-01", "01/02/1970"))
                .failsWith(1, "line 5: added: \"01/02/1970\" may have the day or the month first");
        export(CLEAN.replace("1970-02-01", "25600")).failsWith(1, "a spreadsheet's day number");
        export(CLEAN.replace("1234", "many")).failsWith(1, "line 4: score: \"many\" is not a number");
        export(CLEAN.replace("plot", "story")).failsWith(1, "unknown column \"plot\"");
        export(CLEAN.replace("A dog", "A, dog")).failsWith(1, "line 2: has 9 fields, and the header has 8");
        export(CLEAN.replace("\n2,", "\n,")).failsWith(1, "line 3: the key film_id is blank");
        Files.writeString(folder.resolve("films.csv"), CLEAN.replace("dog", "dög"), StandardCharsets.ISO_8859_1);
        Run.of("export", folder.resolve("config.yaml"), folder.resolve("films.csv"), "--out", folder.resolve("out"))
                .failsWith(1, "is not UTF-8");
    }

    @Test
    void initWritesAConfigThatWorksForAFolderOfTables() throws IOException {
        Path tables = Files.createDirectory(folder.resolve("shop"));
        Files.write(
                tables.resolve("customers.csv"),
                Stream.concat(
                                Stream.of("id;Age: years;city;churn"),
                                IntStream.range(0, 60)
                                        .mapToObj(row -> row + ";" + row + ",5;c" + row % 4 + ";" + (row % 2 == 0)))
                        .toList());
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(tables.resolve("products.jsonl.gz")))) {
            for (int row = 0; row < 9; row++) {
                out.write(("{\"sku\":\"p" + row + "\",\"tags\":[\"t" + row % 2 + "\"]}\n").getBytes(UTF_8));
            }
        }
        Files.write(
                tables.resolve("orders.tsv"),
                Stream.concat(
                                Stream.of("order_id\tcustomer_id\tsku"),
                                IntStream.range(0, 200).mapToObj(row -> row + "\t" + row % 60 + "\tp" + row % 3))
                        .toList());
        Path config = folder.resolve("guessed.yaml");
        assertThat(Run.of("init", tables, "--out", config).succeeds().err())
                .contains("values of churn", "links customer_id to sku");
        assertThat(Run.of("export", config, tables, "--out", folder.resolve("out"))
                        .succeeds()
                        .out())
                .startsWith("71 nodes and 209 edges");
        Run.of("init", tables, "--out", config).failsWith(2, "replaces no file");
    }

    @Test
    void initWritesAConfigThatWorksForEvents() throws IOException {
        Path config = Files.writeString(
                folder.resolve("guessed.yaml"),
                Run.of("init", "topology/shop.jsonl").succeeds().out());
        assertThat(Run.of("export", config, "topology/shop.jsonl", "--out", folder.resolve("out"))
                        .succeeds()
                        .out())
                .isEqualTo(Run.of("export", "topology/shop.yaml", "topology/shop.jsonl", "--out", folder.resolve("out"))
                        .out());
    }

    @Test
    void condensesTheNetflixCatalogue() {
        Path csv = Path.of("../shared/data/netflix_titles.csv");
        assumeTrue(Files.exists(csv), "the catalogue is not at " + csv);
        assertThat(Run.of("condense", csv, "--config", "topology/netflix.yaml", "--out", folder.resolve("out"))
                        .succeeds()
                        .out())
                .containsPattern("title +8,807");
    }

    private Run export(String text) throws IOException {
        return Run.of(
                "export",
                Files.writeString(folder.resolve("config.yaml"), CONFIG),
                Files.writeString(folder.resolve("films.csv"), text),
                "--out",
                folder.resolve("out"));
    }

    private static float[] features(float score, float days, String rating, String... words) {
        float[] values = new float[20];
        values[0] = score;
        values[1] = days;
        Stream.ofNullable(rating).forEach(text -> values[2 + bucket(text, 7)] = 1);
        Stream.of(words).forEach(word -> values[9 + bucket(word, 11)] = 1);
        return values;
    }

    static int bucket(String text, int width) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(UTF_8));
        return (int) (crc.getValue() % width);
    }
}
