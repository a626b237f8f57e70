package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.config.Encoding;
import dev.dewpoint.config.Method;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.ControlLog;
import dev.dewpoint.kafka.SnapshotReader;
import dev.dewpoint.service.Deployment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A config takes effect only once all instances have it. */
@SuppressWarnings("try") // An instance does its work by running.
class ConfigChangeTest extends OnABroker {
    @Test
    void aSecondInstanceWithOneMoreClassCanBeTakenBackOrFollowed() throws Exception {
        Config old = source("rolling").set("partitions", "2").resolve(EvolvingGraph.schema(2));
        Config grown = withOneMoreClass(old);
        List<Event> events = generated(20);
        try (Cluster cluster = connect(old);
                Cluster grownCluster = connect(grown)) {
            try (Deployment first = deploy(old, "first", false)) {
                await(() -> cluster.instances() == 1);
                try (Deployment second = deploy(grown, "second", false)) {
                    await(() -> cluster.instances() == 2);
                    send(cluster, events);
                    assertThat(checkSnapshot(cluster, events).get("classes").list())
                            .hasSameSizeAs(old.classOrder());
                }
            }
            Deployment second;
            try (Deployment first = deploy(old, "first", false)) {
                await(() -> cluster.instances() == 1);
                second = deploy(grown, "second", false);
                await(() -> cluster.instances() == 2);
                assertThat(new ControlLog(cluster).latest().terms().classOrder())
                        .isEqualTo(old.classOrder());
            }
            try (second;
                    Deployment first = deploy(grown, "first", false)) {
                await(() -> classesOfNewest(cluster) == grown.classOrder().size());
                Event label = new Event.Label("1", new int[] {old.classOrder().size()}, Split.TRAIN, false);
                events.add(label);
                send(grownCluster, List.of(label));
                assertThat(checkSnapshot(grownCluster, events).get("rejected").count())
                        .isZero();
            }
            assertThatThrownBy(() -> deploy(old, "first", false)).hasMessageStartingWith("target.classes: had");
        }
    }

    @Test
    void anInstanceThatWasAwayDuringASwitchIsNotLockedOut() throws Exception {
        Config old = config("away");
        Config grown = withOneMoreClass(old);
        List<Event> events = generated(5);
        try (Cluster cluster = connect(grown)) {
            deploy(old, "first", false).close();
            try (Deployment second = deploy(grown, "second", false)) {
                await(() -> classesOfNewest(cluster) == grown.classOrder().size());
            }
            try (Deployment first = deploy(old, "first", false)) {
                send(cluster, events);
                checkSnapshot(cluster, events);
            }
        }
    }

    @Test
    void aSwappedEncoderIsRefusedOnceOneIsKnown() throws Exception {
        deploy(withEncoder("")).close();
        deploy(withEncoder("one")).close();
        assertThatThrownBy(() -> deploy(withEncoder("another")))
                .isInstanceOf(ConfigRefusal.class)
                .hasMessageStartingWith("condense.encoder: was a file with other contents");
    }

    private static Config withEncoder(String fingerprint) {
        return config("encoded")
                .withMethod(Method.HgcRc.PAPER.withEncoder(
                        new Encoding("trained", channels -> channels.get(0), fingerprint)));
    }

    private static int classesOfNewest(Cluster cluster) {
        var newest = SnapshotReader.newest(cluster);
        return newest == null ? 0 : newest.header().schema().classes().size();
    }

    private static Config withOneMoreClass(Config config) {
        List<String> classes = new ArrayList<>(config.classOrder());
        classes.add("zoology");
        return ConfigSource.ofText("grown", Tree.toJson(config.settings()))
                .set("target.classes", classes.toString())
                .resolve();
    }
}
