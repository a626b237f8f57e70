package dev.dewpoint.bench;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The graph under test, the file that it is sent from, and a folder for all that the runs write. */
record Workload(Path folder, WholeGraph graph, Path input) {
    Config config(int partitions) {
        return ConfigSource.empty()
                .set("name", "bench")
                .set("partitions", Integer.toString(partitions))
                .resolve(graph.schema());
    }

    Path configFile(int partitions) throws IOException {
        return Files.writeString(
                folder.resolve("config" + partitions + ".yaml"),
                Tree.toJson(config(partitions).settings()));
    }

    Path log(String name) {
        return folder.resolve(name + ".log");
    }
}
