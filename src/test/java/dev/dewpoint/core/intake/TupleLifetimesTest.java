package dev.dewpoint.core.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.io.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tuples end by truncates and by windows. */
class TupleLifetimesTest {
    private static final long NOON = 1_700_000_000_000L;
    private static final long HOUR = 3_600_000;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyTheTuplesAfterTheLastTruncateAreLeftInAnyOrderOfArrival(boolean mysql) {
        List<Integer> steps = new ArrayList<>(IntStream.range(0, 12).boxed().toList());
        for (int seed = 0; seed < 30; seed++) {
            Collections.shuffle(steps, new Random(seed));
            LedgerRig rig = new LedgerRig("key: id, node: {type: user}");
            for (int step : steps) {
                String place = mysql
                        ? "'file':'bin.%06d','pos':%d,'row':%d"
                                .formatted(999_998 + step / 4, 4 + step % 4 / 2, step % 2)
                        : "'lsn':" + step;
                String source = ",'source':{'ts_ms':%d,%s}}".formatted(NOON, place);
                if (step % 3 == 0) {
                    rig.record(null, "{'op':'t'" + source).restart();
                } else {
                    rig.record(
                            seed % 2 == 0 ? "{'id':" + step + "}" : "" + step,
                            "{'op':'c','after':{'id':" + step + "}" + source);
                }
            }
            assertThat(rig.nodes()).containsOnlyKeys("10", "11");
        }
    }

    @Test
    void aRestoredDatabaseMayStartItsLogAnew() {
        LedgerRig rig = new LedgerRig("key: id, node: {type: user}")
                .record(null, "{'op':'t','source':{'lsn':900,'ts_ms':%d}}".formatted(NOON))
                .record("1", "{'op':'c','after':{'id':1},'source':{'lsn':5,'ts_ms':%d}}".formatted(NOON + 48 * HOUR));
        assertThat(rig.nodes()).containsOnlyKeys("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'id':%d}", "{'other':%d}"})
    void aTupleGoesWithItsWindowedNodeEvenIfItArrivesLate(String keyForm) {
        LedgerRig rig = new LedgerRig(
                "{ttl: 1h}",
                "",
                "key: id, time: at, node: {type: user}, edges: [{relation: in, dst: team}], label: {column: kind}");
        String tuple = "{'id':%d,'at':%d,'team':'red','kind':'a'}";
        rig.record(keyForm.formatted(1), tuple.formatted(1, NOON)).expire(NOON + HOUR - 1);
        assertThat(rig.edges()).containsExactly("1>red");
        assertThat(rig.labels()).containsExactly("1=a train");
        rig.restart().expire(NOON + HOUR).restart().record(keyForm.formatted(2), tuple.formatted(2, NOON));
        assertThat(rig.edges()).isEmpty();
        assertThat(rig.labels()).isEmpty();
        assertThat(rig.entryCount()).isZero();
    }

    @Test
    void aTupleWithoutEventsExpiresAndOneWithALastingNodeDoesNot() {
        String edges = "key: id, time: at, edges: [{relation: in, dst: team}]";
        String tuple = "{'id':1,'team':null,'at':" + NOON + "}";
        assertThat(new LedgerRig("{}", ", ttl: 1h", edges)
                        .record("1", tuple)
                        .expire(NOON + HOUR)
                        .entryCount())
                .isZero();
        LedgerRig lasting = new LedgerRig("{}", ", ttl: 1h", edges + ", node: {type: user}")
                .record("1", tuple)
                .expire(NOON + HOUR);
        assertThat(lasting.nodes()).containsOnlyKeys("1");
        assertThat(lasting.record("1", null).nodes()).isEmpty();
    }

    @Test
    void partsThatCompactionHasLeftOfAnEarlierTupleCountForNothing() {
        String tuple =
                "{'kind':'row','table':'t','id':1,'part':%d,'events':[{'kind':'edge','relation':'in','src':1,'dst':'%s'}]}";
        LedgerRig rig = new LedgerRig("key: id, edges: [{relation: in, dst: team}]")
                .on("club.events", null, tuple.formatted(2, "old"))
                .on("club.events", null, tuple.formatted(0, "red"))
                .on("club.events", null, tuple.formatted(1, "blue"));
        assertThat(rig.edges()).containsExactly("1>blue", "1>red");
        assertThat(rig.on("club.events", "{'kind':'row','table':'t','id':'1'}", null)
                        .edges())
                .isEmpty();
        assertThatThrownBy(() ->
                        rig.on("club.events", null, tuple.formatted(0, "red").replace("'t'", "'u'")))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("unknown table \"u\"");
    }
}
