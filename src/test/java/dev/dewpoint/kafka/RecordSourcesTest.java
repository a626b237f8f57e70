package dev.dewpoint.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordSourcesTest {
    private static final Config CONFIG = ConfigSource.ofText("test", """
            name: test
            nodes: {paper: {features: 1}}
            relations: {cites: {from: paper, to: paper}}
            target: {type: paper, classes: [a, b]}
            """).resolve();
    private static final RecordSources SOURCES = new RecordSources(CONFIG, Lines.FAIL, false, Progress.NONE);
    private static final String EDGE = "{'kind':'edge','relation':'cites','src':'#','dst':'é'}";

    /** Lines with their keys. */
    private static final String[][] FORMS = {
        {EDGE, EDGE},
        {"{'dst':'\\u00e9', 'src':#, 'relation':'cites', 'kind':'edge', 'op':'delete'}", EDGE},
        {"{'kind':'node','type':'paper','id':#,'features':[1.5]}", "{'kind':'node','type':'paper','id':'#'}"},
        {"{'kind':'row','table':'t','id':#,'part':1,'events':[]}", "{'kind':'row','table':'t','id':'#','part':1}"}
    };

    private static final int LINES = 60_000;

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(longs = {0, 1 << 20, 1 << 30})
    void linesKeepTheirKeysAndOrderHoweverManyKeysAreCached(long capacityBytes) throws IOException {
        List<EventSender.Keyed> sent = new ArrayList<>();
        SOURCES.ofLines(write(column(0)), new KeyCache(capacityBytes)).emit(sent::add);

        assertThat(sent.stream().map(event -> text(event.value())).toList()).isEqualTo(column(0));
        assertThat(sent.stream().map(event -> text(event.key())).toList()).isEqualTo(column(1));
        assertThat(sent.get(3).leader()).asString(UTF_8).isEqualTo(json("{'kind':'row','table':'t','id':'#'}", 3));
    }

    @Test
    void aFileThatChangesAfterItsCheckIsKeyedAnew() throws IOException {
        RecordSource source = SOURCES.of(write(List.of(json(FORMS[2][0], 1))), null);
        write(List.of(json(FORMS[2][0], 2)));
        List<String> keys = new ArrayList<>();
        source.emit(event -> keys.add(text(event.key())));

        assertThat(keys).containsExactly(json(FORMS[2][1], 2));
    }

    @Test
    void aBadLastLineIsFoundBeforeAnythingCanBeSent() throws IOException {
        Input input = write(column(0));
        Files.writeString(input.path(), "{}", StandardOpenOption.APPEND);

        assertThatThrownBy(() -> SOURCES.of(input, null)).hasMessageContaining("line 60001: \"kind\" is missing");
    }

    @Test
    void recordsThatAreWrittenSideBySideKeepTheirOrder() {
        List<String> keys = new ArrayList<>();
        ParallelRecords records = new ParallelRecords(CONFIG.schema(), event -> keys.add(text(event.key())));
        IntStream.range(0, LINES)
                .forEach(id -> records.accept(new Event.Edge(0, Integer.toString(id), "é", "", false)));
        records.flush();

        assertThat(keys)
                .isEqualTo(
                        IntStream.range(0, LINES).mapToObj(id -> json(EDGE, id)).toList());
    }

    private Input write(List<String> lines) throws IOException {
        return new Input(Files.write(folder.resolve("events.jsonl"), lines).toString());
    }

    private static List<String> column(int column) {
        return IntStream.range(0, LINES)
                .mapToObj(id -> json(FORMS[id % FORMS.length][column], id))
                .toList();
    }

    private static String json(String form, int id) {
        return form.replace('\'', '"').replace("#", Integer.toString(id));
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
