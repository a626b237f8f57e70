package dev.dewpoint.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.io.Refusal;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An update that leaves out a large value keeps what the tuple had. */
class UnchangedValuesTest {
    private static final String TEXT = "'__debezium_unavailable_value'";
    private static final String USERS = """
            key: name, node: {type: user, features: [{number: age}, {category: big, width: 8}]},
            edges: [{relation: in, dst: big}], label: {column: big, split: part}""".replace('\n', ' ');

    static Stream<String> placeholders() {
        String bytes = Arrays.toString(TEXT.replace("'", "").getBytes(UTF_8));
        return Stream.of(
                TEXT,
                "[" + TEXT + "]",
                "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='",
                "['X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==']",
                "{" + TEXT + ":" + TEXT + "}",
                "'{" + (TEXT + ":" + TEXT).replace("'", "\\'") + "}'",
                "['b68a35a7-17ad-35b3-af2a-ae46edb4545a']",
                bytes,
                bytes.replace(",", ".0,"));
    }

    @ParameterizedTest
    @MethodSource("placeholders")
    void featuresEdgesAndLabelAreKeptWhileAllElseChanges(String placeholder) {
        LedgerRig rig = new LedgerRig(USERS)
                .change("{'id':1}", "c", 1, "{'name':'ann','age':1,'big':['b','x'],'part':null}")
                .restart()
                .change("{'id':1}", "u", 2, "{'name':'ann','age':2,'big':%s,'part':null}".formatted(placeholder))
                .record("{'id':1}", "{'name':'eve','age':3,'big':%s,'part':'val'}".formatted(placeholder));
        assertThat(rig.edges()).containsExactly("eve>b", "eve>x");
        assertThat(rig.labels()).containsExactly("eve=b val");
        assertThat(rig.nodes())
                .containsExactlyEntriesOf(new LedgerRig(USERS)
                        .record("1", "{'name':'eve','age':3,'big':['b','x'],'part':'val'}")
                        .nodes());
    }

    @Test
    void withoutAStoredValueTheTupleIsRejectedAndNothingChanges() {
        LedgerRig rig = new LedgerRig(USERS);
        assertThatThrownBy(() -> rig.record("1", "{'name':'ann','age':1,'big':%s,'part':'val'}".formatted(TEXT)))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("big: ", "no earlier record");
        assertThat(rig.nodes()).isEmpty();
        assertThat(rig.entryCount()).isZero();
    }

    @Test
    void aLongTextIsNotStored() {
        LedgerRig rig = new LedgerRig("key: id, node: {type: user, features: [{words: text, width: 16}]}")
                .record("{'id':1}", "{'id':1,'text':'%s'}".formatted("many words ".repeat(10_000)));
        float[] features = rig.nodes().get("1");
        assertThat(rig.record("{'id':1}", "{'id':1,'text':%s}".formatted(TEXT))
                        .nodes()
                        .get("1"))
                .isEqualTo(features);
        assertThat(rig.entries("topic-ledger").liveBytes()).isLessThan(200);
    }

    @Test
    void aNullIsAnUnchangedVectorOnlyWherePostgresCouldHaveLeftItOut() {
        String update = "{'op':'u','before':%s,'after':{'id':1,'v':null},'source':{'connector':'%s'}}";
        String byDefault = update.formatted(null, "postgresql");
        assertThat(withVector(600)
                        .record("1", byDefault)
                        .restart()
                        .record("1", byDefault)
                        .nodes()
                        .get("1"))
                .containsOnly(0.5f);
        assertThat(withVector(600).record("1", "{'id':1,'v':null}").nodes().get("1"))
                .containsOnly(0.5f);
        assertThat(withVector(3).record("1", byDefault).nodes().get("1")).containsOnly(0);
        assertThat(withVector(600)
                        .record("1", update.formatted(null, "mysql"))
                        .nodes()
                        .get("1"))
                .containsOnly(0);
        assertThat(withVector(600)
                        .record("1", update.formatted("{'v':[1]}", "postgresql"))
                        .nodes()
                        .get("1"))
                .containsOnly(0);
    }

    private static LedgerRig withVector(int width) {
        return new LedgerRig("key: id, node: {type: user, features: [{vector: v, width: %d}]}".formatted(width))
                .change("1", "c", 1, "{'id':1,'v':%s}".formatted(Collections.nCopies(width, 0.5)));
    }
}
