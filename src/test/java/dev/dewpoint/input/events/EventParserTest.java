package dev.dewpoint.input.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.testing.RandomHistory;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventParserTest {
    private static final Schema SCHEMA =
            ConfigSource.ofText("test", """
            name: test
            nodes: {paper: {features: 3}, author: {}, venue: {implicit: true}}
            relations: {writes: {from: author, to: paper}}
            target: {type: paper, classes: [7, true, AI]}
            """).resolve().schema();

    private static Event parse(String json) {
        byte[] bytes = json.replace('\'', '"').getBytes(UTF_8);
        return new EventParser(SCHEMA).parse(bytes, 0, bytes.length);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'kind':'node','type':'paper','id':'7','features':[0.5,0,1]}",
                "{'features':{'values':[1,5e-1],'indices':[2.0,0]},'id':7,'type':'paper','kind':'node','op':'upsert'}",
                "{'kind':'node','type':'paper','id':7,'features':[0.5,0,1],'src':{'a':[1]},'label':[[]],'other':[{}],'ts':1700000000000}",
                "{'kind':'node','type':'paper','id':7,'features':[0.5,0,1],'op':null,'ts':'2024-02-29T10:00:00.123+01:00'}",
                "{'kind':'node','type':'paper','id':7,'features':[0.5,0,1],'ts':'2024-02-29'}",
                "{'kind':'node','type':'paper','id':7,'features':[0.5,0,1],'ts':'2024-02-29 10:00:00Z'}"
            })
    void spellingsOfOneNodeAgree(String json) {
        assertThat(parse(json).untimed())
                .usingRecursiveComparison()
                .isEqualTo(new Event.Node(0, "7", new float[] {0.5f, 0, 1}, false));
    }

    @Test
    void aRecordIsReadAlikeWhateverCameBefore() {
        String node = "{'kind':'node','type':'paper','id':7,'features':[0.1,-2.5e3,1]}";
        String[] records = {
            node,
            node + " \r\n",
            node + "x",
            node + " ".repeat(20_000) + node,
            node.replace("0.1", "NaN"),
            node.replace("0.1", "-INF"),
            node.replace("'id'", " ".repeat(20_000) + "'id'"),
            node.substring(0, 52),
            "\uFEFF" + node,
            "]}",
            "12",
            ""
        };
        EventParser reused = new EventParser(SCHEMA);
        for (String before : records) {
            for (String record : records) {
                outcome(reused, before);
                assertThat(outcome(reused, record)).isEqualTo(outcome(new EventParser(SCHEMA), record));
            }
        }
        assertThat(outcome(reused, records[8])).endsWith("[0.1,-2500.0,1.0]}");
        assertThat(outcome(reused, records[3])).contains("more after the event");
        assertThat(outcome(reused, records[5])).contains("not a finite");
    }

    private static String outcome(EventParser parser, String json) {
        byte[] padded = ("}" + json.replace('\'', '"') + "{").getBytes(UTF_8);
        try {
            return new String(new EventWriter(SCHEMA).value(parser.parse(padded, 1, padded.length - 2)), UTF_8);
        } catch (Refusal e) {
            return String.valueOf(e.getMessage());
        }
    }

    @Test
    void integersAndBooleansNameClasses() {
        assertThat(((Event.Label) parse("{'kind':'label','id':1,'label':7}")).classes())
                .containsExactly(0);
        assertThat(parse("{'kind':'label','id':1,'label':true,'split':'val','type':'paper'}"))
                .usingRecursiveComparison()
                .isEqualTo(new Event.Label("1", new int[] {1}, Split.VAL, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                                    | must be a JSON object
            {'kind':'node'                                                        | not valid JSON
            {'kind':'label','id':1,'label':7} {}                                  | more after the event
            {'kind':'nodes'}                                                      | unknown kind "nodes"
            {'kind':'node','kind':'edge'}                                         | "kind" appears twice
            {'kind':'node','op':'remove'}                                         | unknown op "remove"
            {'kind':'node','type':'Paper','id':1}                                 | expected one of: paper, author, venue
            {'kind':'node','type':'venue','id':1}                                 | is implicit
            {'kind':'node','type':'author','id':1,'features':[1]}                 | has 1 values, but the type author has 0
            {'kind':'node','type':'paper','id':1,'feature':[1,2,3]}               | "features" is missing
            {'kind':'node','type':'paper','id':1.5,'features':[1,2,3]}            | "id" must be a string
            {'kind':'node','type':'paper','id':'','features':[1,2,3]}             | from 1 to 4096 characters
            {'kind':'node','type':'paper','id':'\\ud800','features':[1,2,3]}      | not valid Unicode
            {'kind':'node','type':'paper','id':1,'features':[1,NaN,3]}            | "NaN" at position 1
            {'kind':'node','type':'paper','id':1,'features':[1,2,1e39]}           | not a finite 32-bit number
            {'kind':'node','type':'paper','id':1,'features':[1,'2',3]}            | at position 1
            {'kind':'node','type':'paper','id':1,'features':{'values':[1]}}       | needs both
            {'kind':'node','type':'paper','id':1,'features':{'indices':[3],'values':[1]}}     | has the index 3
            {'kind':'node','type':'paper','id':1,'features':{'indices':[1,1],'values':[1,2]}} | index 1 twice
            {'kind':'edge','relation':'rev_writes','src':1,'dst':2}               | unknown relation
            {'kind':'edge','relation':'writes','src':1,'dst':null}                | "dst" is missing
            {'kind':'edge','relation':'writes','src':1,'dst':2,'ts':'2023-02-29'} | "ts" must be
            {'kind':'edge','relation':'writes','src':1,'dst':2,'ts':-INF}         | "ts" must be epoch milliseconds or an ISO 8601 time, not "-INF"
            {'kind':'edge','relation':'writes','src':1,'dst':2,'ts':+INF}         | "ts" must be
            {'kind':'edge','relation':'writes','src':1,'dst':2,'ts':NaN}          | "ts" must be
            {'kind':'edge','relation':'writes','src':1,'dst':2,'ts':1e999999999}  | "ts" must be
            {'kind':'node','type':'paper','id':1,'features':[1,-INF,3]}           | "-INF" at position 1
            {'kind':'node','type':'paper','id':1,'features':{'indices':[+INF],'values':[1]}}  | not an index
            {'kind':'row','table':'t','id':1}                                     | "events" is missing
            {'kind':'row','table':'t','id':1,'events':[{'kind':'row'}]}           | events[0]: a row cannot hold
            {'kind':'row','table':'t','id':1,'events':[{'kind':'label','id':1,'label':7,'ts':5},{'kind':'label','id':2,'label':7}]} | the same "ts"
            {'kind':'label','id':1,'label':'ML'}                                  | unknown class "ML"
            {'kind':'label','id':1,'label':['AI']}                                | not multilabel
            {'kind':'label','id':1,'label':'AI','split':'valid'}                  | unknown split
            {'kind':'label','id':1,'label':'AI','type':'author'}                  | labels belong to the type paper
            """)
    void aBadEventIsRefusedWithItsCause(String json, String cause) {
        assertThatThrownBy(() -> parse(json)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
    }

    @Test
    void deepNestingIsRefused() {
        assertThatThrownBy(() -> parse("{'other':" + "[".repeat(100_000)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("nesting depth");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void whatIsWrittenReadsBackAndDamageIsOnlyEverRefused(long seed) {
        RandomHistory history = new RandomHistory(seed, 1, 30, 0.1);
        EventParser parser = new EventParser(history.config().schema());
        EventWriter writer = new EventWriter(history.config().schema());
        SplittableRandom random = new SplittableRandom(seed);
        for (Event event : history.events()) {
            byte[] json = writer.value(event);
            assertThat(parser.parse(json, 0, json.length))
                    .usingRecursiveComparison()
                    .isEqualTo(event);
            byte[] key = writer.key(event);
            Event tombstone = parser.parseTombstone(key, 0, key.length);
            assertThat(tombstone.delete()).isTrue();
            assertThat(writer.key(tombstone)).isEqualTo(key);

            json[random.nextInt(json.length)] = (byte) random.nextInt(256);
            Throwable fault = org.assertj.core.api.Assertions.catchThrowable(
                    () -> parser.parse(json, 0, json.length - random.nextInt(2)));
            assertThat(fault == null || fault instanceof Refusal)
                    .as("%s", fault)
                    .isTrue();
        }
    }
}
