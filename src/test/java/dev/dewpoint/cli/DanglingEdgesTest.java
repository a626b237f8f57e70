package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DanglingEdgesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"condense", "export"})
    void areCountedAndFailWhereNoEdgeIsLeft(String command) throws IOException {
        assertThat(run(command, "2").succeeds().err()).contains("1 of the 2 edges of knows found no node");
        Files.delete(folder.resolve("out"));
        run(command, "p2").failsWith(1, "none of the 2 edges of knows found both its nodes");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    private Run run(String command, String friend) throws IOException {
        Path config = Files.writeString(folder.resolve("config.yaml"), """
                name: people
                nodes: {person: {}}
                relations: {knows: {from: person, to: person}}
                target: {type: person, classes: [a]}
                tables:
                  people: {key: id, node: {type: person}, edges: [{relation: knows, dst: friend}], label: {column: y}}
                """);
        Path table = Files.writeString(folder.resolve("people.csv"), "id,friend,y\n1," + friend + ",a\n2,9,a\n");
        return command.equals("export")
                ? Run.of(command, config, table, "--out", folder.resolve("out"))
                : Run.of(command, table, "--config", config, "--out", folder.resolve("out"));
    }
}
