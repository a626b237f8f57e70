package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.config.Config;
import dev.dewpoint.input.events.EventWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One call of the command line, in this process. */
record Run(int code, String out, String err) {
    static Run of(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = Main.execute(
                Arrays.stream(args).map(Object::toString).toArray(String[]::new),
                new PrintWriter(out, true),
                new PrintWriter(err, true));
        return new Run(code, out.toString(), err.toString());
    }

    Run succeeds() {
        assertThat(code).as(err).isZero();
        return this;
    }

    void failsWith(int expectedCode, String message) {
        assertThat(err).contains(message).doesNotContain("\tat ");
        assertThat(code).isEqualTo(expectedCode);
    }

    static Path writeConfig(Config config, Path file) throws IOException {
        return Files.writeString(file, Tree.toJson(config.settings()));
    }

    static Path writeEvents(Schema schema, List<Event> events, Path file) throws IOException {
        EventWriter writer = new EventWriter(schema);
        return Files.write(
                file,
                events.stream()
                        .map(event -> new String(writer.value(event), UTF_8))
                        .toList());
    }
}
