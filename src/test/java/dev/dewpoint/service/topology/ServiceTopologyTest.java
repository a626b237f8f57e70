package dev.dewpoint.service.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.core.epoch.Setup;
import dev.dewpoint.input.generated.EvolvingGraph;
import dev.dewpoint.snapshot.Offsets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServiceTopologyTest {
    @Test
    void theCheckedInDescriptionIsCurrent() throws IOException {
        Config config = ConfigSource.empty()
                .set("name", "NAME")
                .set("publish.members", "true")
                .resolve(EvolvingGraph.schema(1));
        String description = ServiceTopology.build(
                        new Setup(config, "", 0, Offsets.NONE, null, null, null, null),
                        List.of("NAME.events"),
                        new Hosts())
                .describe()
                .toString();
        assertThat(Files.readString(Path.of("topology/streams.txt")))
                .as(description)
                .isEqualToIgnoringWhitespace(description);
    }
}
