package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.TempFolders;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.input.generated.EvolvingGraph;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs commands once on a small graph, so that the launcher can archive the classes they load and start them faster. */
public final class Rehearsal {
    private Rehearsal() {}

    /** The argument is {@code files} or {@code kafka}. */
    public static void main(String[] args) throws IOException {
        Main.prepare(new PrintWriter(System.err, true, UTF_8));
        if (args[0].equals("kafka")) {
            run("demo", "--seconds", 0, "--kafka-port", 0, "--http-port", 0);
            ConfigSource.ofText("rehearsal", "nodes: {paper: {features: 1}}").set("publish", "{}");
        } else {
            condense();
        }
        System.exit(0);
    }

    private static void condense() throws IOException {
        Config config = ConfigSource.empty().resolve(EvolvingGraph.schema(8));
        EventWriter writer = new EventWriter(config.schema());
        List<String> lines = new ArrayList<>();
        new EvolvingGraph(0, 8, event -> lines.add(new String(writer.value(event), UTF_8))).grow(300);
        Path configFile = Files.writeString(temporaryFile(), Tree.toJson(config.settings()));
        Path graph = temporaryFile();
        run("condense", Files.write(temporaryFile(), lines), "--config", configFile, "--ratio", 1, "--out", graph);
        run("condense", graph, "--out", temporaryFile(), "--members", temporaryFile());
    }

    private static Path temporaryFile() throws IOException {
        Path file = Files.createTempFile(TempFolders.forFiles(), "dewpoint", null);
        file.toFile().deleteOnExit();
        return file;
    }

    private static void run(Object... args) {
        PrintWriter out = new PrintWriter(new StandardOutput(), true, UTF_8);
        if (Main.execute(Arrays.stream(args).map(Object::toString).toArray(String[]::new), out, out) != 0) {
            System.exit(1);
        }
    }
}
