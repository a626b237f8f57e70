package dev.dewpoint.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.demo.EvolvingGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ServiceTopologyTest {
    @Test
    void theCheckedInDescriptionIsCurrent() throws IOException {
        Config config = ConfigSource.empty()
                .set("name", "NAME")
                .set("publish.members", "true")
                .resolve(EvolvingGraph.schema(1));
        String description =
                ServiceTopology.build(config, 1, new Hosts()).describe().toString();
        assertThat(Files.readString(Path.of("topology/streams.txt")))
                .as(description)
                .isEqualToIgnoringWhitespace(description);
    }
}
