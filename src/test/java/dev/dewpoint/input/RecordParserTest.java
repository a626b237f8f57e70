package dev.dewpoint.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.snapshot.Offsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class RecordParserTest {
    private static final Offsets.Partition TUPLES = new Offsets.Partition("rows", 0);

    private final RecordParser parser =
            new RecordParser(ConfigSource.ofText("test", """
            name: test
            nodes: {user: {implicit: true}, team: {}}
            relations: {in: {from: user, to: team}}
            target: {type: team, classes: [a]}
            tables: {t: {topic: rows, key: id, edges: [{relation: in, src: user, dst: team}]}}
            """).resolve());

    @Test
    void anUnforeseenFaultRejectsTheRecordAlone() {
        Slice broken = new Slice(new byte[1], 5, 5);
        for (Offsets.Partition partition : List.of(TUPLES, new Offsets.Partition("test.events", 0))) {
            assertThatThrownBy(() -> parser.parse(partition, broken, null))
                    .isInstanceOf(Refusal.class)
                    .hasMessageStartingWith("cannot be read: ");
        }
        assertThat(parse("{'id':1,'user':2,'team':3}")).hasSize(1);
    }

    @Test
    void aSmallRecordCannotCostUnboundedTimeOrMemory() {
        assertThatThrownBy(() -> parse("{'id':1e999999999,'user':2,'team':3}")).hasMessageContaining("is blank");
        assertThatThrownBy(
                        () -> parse("{'id':{'scale':0,'value':'%s'},'user':2,'team':3}".formatted("B".repeat(900_000))))
                .hasMessageContaining("1000 characters at most");
        List<String> ids = IntStream.range(0, 1000)
                .mapToObj(number -> "'" + "x".repeat(400) + number + "'")
                .toList();
        assertThatThrownBy(() -> parse("{'id':1,'user':%s,'team':%s}".formatted(ids, ids)))
                .hasMessageContaining("characters of ids");
    }

    private List<Event> parse(String tuple) {
        return parser.parse(TUPLES, null, Slice.of(tuple.replace('\'', '"').getBytes(UTF_8)));
    }
}
