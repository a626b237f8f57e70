package dev.dewpoint.core.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A tuple on a topic is known by its record key. */
class TupleIdentityTest {
    private static final String LINKS = "edges: [{relation: in, src: user, dst: team}]";
    private static final String USERS =
            "key: user, node: {type: user, features: [{number: age}]}, edges: [{relation: in, dst: team}]";

    @ParameterizedTest
    @ValueSource(strings = {"{'id':%d}", "%d", "Struct{id=%d}", "{'schema':{},'payload':{'tenant':'x','id':%d}}"})
    void theGraphHasWhatTheLiveTuplesGiveWhateverTheirMappedKeys(String keyForm) {
        record Tuple(int user, int team, int age) {}
        SplittableRandom random = new SplittableRandom(keyForm.length());
        LedgerRig links = new LedgerRig(LINKS);
        LedgerRig users = new LedgerRig(USERS);
        Map<Integer, Tuple> live = new LinkedHashMap<>();
        for (int lsn = 1; lsn <= 400; lsn++) {
            int id = random.nextInt(10);
            int pick = random.nextInt(40);
            Tuple tuple = new Tuple(random.nextInt(4), random.nextInt(3), lsn);
            live.remove(id);
            for (LedgerRig rig : List.of(links, users)) {
                if (pick == 0) {
                    rig.change(null, "t", lsn, null);
                    live.clear();
                } else if (pick < 6) {
                    rig.record(keyForm.formatted(id), null);
                } else if (pick < 12) {
                    rig.change(keyForm.formatted(id), "d", lsn, null).record(keyForm.formatted(id), null);
                } else {
                    rig.change(
                            keyForm.formatted(id),
                            "u",
                            lsn,
                            "{'user':%d,'team':%d,'age':%d}".formatted(tuple.user(), tuple.team(), tuple.age()));
                    live.put(id, tuple);
                }
                if (lsn % 7 == 0) {
                    rig.restart();
                }
                assertThat(rig.edges())
                        .isEqualTo(live.values().stream()
                                .map(kept -> kept.user() + ">" + kept.team())
                                .distinct()
                                .sorted()
                                .toList());
            }
            Map<String, float[]> latest = new TreeMap<>();
            live.values().forEach(kept -> latest.put("" + kept.user(), new float[] {kept.age()}));
            assertThat(users.nodes()).containsExactlyEntriesOf(latest);
        }
    }

    @Test
    void aLinkWhoseEndTurnsNullLosesItsEdge() {
        LedgerRig rig = new LedgerRig(LINKS).change("{'id':1}", "c", 1, "{'user':1,'team':'red'}");
        assertThat(rig.change("{'id':1}", "u", 2, "{'user':1,'team':null}").edges())
                .isEmpty();
    }

    @Test
    void tuplesWithoutARecordKeyGoByBefore() {
        LedgerRig rig = new LedgerRig(LINKS)
                .change(null, "c", 1, "{'user':1,'team':'red'}")
                .record(null, "{'op':'u','before':{'user':1,'team':'red'},'after':{'user':1,'team':'blue'}}");
        assertThat(rig.edges()).containsExactly("1>blue");
        assertThatThrownBy(() -> rig.change(null, "d", 3, null))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("has no record key");
        rig.record(null, "{'op':'d','before':{'user':1,'team':'blue'}}").record(null, null);
        assertThat(rig.edges()).isEmpty();
        assertThat(rig.entryCount()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            io.debezium.time.Date                   ; 20000                         ; 2024-10-04
            org.apache.kafka.connect.data.Date      ; 20000                         ; 2024-10-04
            io.debezium.time.IsoDate                ; '2024-10-04Z'                 ; 2024-10-04
            io.debezium.time.StructuredDate         ; {'year':2024,'month':10,'day':4,'specialValue':null} ; 2024-10-04
            org.apache.kafka.connect.data.Timestamp ; 1500                          ; 1970-01-01T00:00:01.500Z
            io.debezium.time.MicroTimestamp         ; 1500001                       ; 1970-01-01T00:00:01.500001Z
            io.debezium.time.NanoTimestamp          ; 1500001000                    ; 1970-01-01T00:00:01.500001Z
            io.debezium.time.IsoTimestamp           ; '1970-01-01T00:00:01.500001Z' ; 1970-01-01T00:00:01.500001Z
            io.debezium.time.StructuredZonedTimestamp ; {'year':1970,'month':1,'day':1,'hour':1,'second':1,'offsetSeconds':3600} ; 1970-01-01T00:00:01Z
            io.debezium.time.IsoTime                ; '00:00:01.5Z'                 ; 1500000
            io.debezium.time.StructuredTime         ; {'hour':0,'minute':0,'second':1,'nanos':500000000} ; 1500000
            org.apache.kafka.connect.data.Decimal   ; 'MDk='                        ; 123.45
            """)
    void aKeyWithoutASchemaFindsTheTupleOfAValueWithOne(String type, String value, String id) {
        LedgerRig rig = new LedgerRig("key: k, node: {type: user}")
                .record(
                        "{'k':" + value + "}",
                        "{'schema':{'fields':[{'field':'k','name':'%s','parameters':{'scale':'2'}}]},'payload':{'k':%s}}"
                                .formatted(type, value));
        assertThat(rig.nodes()).containsOnlyKeys(id);
        assertThat(rig.record("{'k':" + value + "}", null).nodes()).isEmpty();
    }

    @Test
    void aTupleThatTheFirstReleaseStoredIsStillRetracted() {
        LedgerRig rig =
                new LedgerRig(LINKS).on("club.events", null, "{'kind':'edge','relation':'in','src':1,'dst':'red'}");
        // Partition 1, LSN 5, and the delete of an edge of relation 0.
        byte[] entry = new ByteWriter()
                .unsigned(1)
                .signed(5)
                .unsigned(3)
                .text("1")
                .text("red")
                .text("")
                .take();
        byte[] noTruncate = new ByteWriter().unsigned(0).signed(-1).take();
        rig.entries("ledger").readEntry(0, stored("", noTruncate));
        rig.entries("ledger").readEntry(1, stored("1|red", entry));
        assertThat(rig.change(null, "t", 4, null).edges()).containsExactly("1>red");
        rig.record("{'id':9}", "{'op':'u','before':{'user':1,'team':'red'},'after':{'user':1,'team':'blue'}}");
        assertThat(rig.edges()).containsExactly("1>blue");
    }

    @Test
    void aTopicTakesOverATupleThatWasSentFromAFile() {
        LedgerRig rig = new LedgerRig(USERS)
                .on(
                        "club.events",
                        null,
                        "{'kind':'row','table':'t','id':1,'events':[{'kind':'edge','relation':'in','src':1,'dst':'red'}]}")
                .change("{'id':7}", "u", 1, "{'user':1,'team':'blue','age':3}");
        assertThat(rig.edges()).containsExactly("1>blue");
    }

    private static ByteReader stored(String key, byte[] entry) {
        return new ByteReader(new ByteWriter().text(key).flag(true).bytes(entry).take());
    }
}
