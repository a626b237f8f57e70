package dev.dewpoint.cli;

import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.kafka.Cluster;
import dev.dewpoint.kafka.SnapshotReader;
import dev.dewpoint.service.http.StatusReport;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Offsets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Says how far the service lags, and what its newest snapshot holds.")
final class StatusCommand extends BaseCommand {
    @Parameters(paramLabel = "CONFIG", description = CONFIG)
    private Path configFile;

    @Option(names = "--json", description = "Prints JSON, as /status does.")
    private boolean json;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Override
    void run() throws IOException {
        Config config = overrides.over(configFile).resolve();
        try (Cluster cluster = kafka.connect(config, KafkaOptions.PATIENCE)) {
            Manifest newest = SnapshotReader.newest(cluster);
            Offsets ends = cluster.ends(cluster.inputTopics());
            long lag =
                    ends.beyond(newest == null ? Offsets.NONE : newest.header().offsets());
            if (json) {
                Map<String, Object> report = StatusReport.of(config.name(), newest, lag);
                report.put("instances", cluster.instances());
                out().println(Tree.toJson(report));
                return;
            }
            line("instances", "%d", cluster.instances());
            line("lag", "%,d events", lag);
            if (newest == null) {
                line("snapshot", "%s", "none yet");
            } else {
                describe(newest);
            }
        }
    }

    private void describe(Manifest newest) {
        Figures figures = newest.figures();
        line("snapshot", "epoch %d, age %,.1f s", newest.header().epoch(), StatusReport.ageSeconds(newest));
        counts("events", figures.of(Figure.EVENTS));
        counts("rejected", figures.of(Figure.REJECTIONS));
        counts("nodes", newest.header().nodes());
        counts("rows", figures.of(Figure.ROWS));
        counts("hidden edges", figures.of(Figure.HIDDEN_EDGES));
    }

    private void counts(String title, Map<String, ? extends Number> counts) {
        String parts = counts.entrySet().stream()
                .filter(part -> part.getValue().longValue() > 0)
                .map(part -> String.format(
                        Locale.ROOT, "%s %,d", part.getKey(), part.getValue().longValue()))
                .collect(Collectors.joining(", "));
        line(
                title,
                "%,d%s",
                counts.values().stream().mapToLong(Number::longValue).sum(),
                parts.isEmpty() ? "" : " (" + parts + ")");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void line(String title, String format, Object... values) {
        out().printf(Locale.ROOT, "%-13s %s%n", title, String.format(Locale.ROOT, format, values));
    }
}
