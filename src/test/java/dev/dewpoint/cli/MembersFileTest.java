package dev.dewpoint.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.snapshot.Members;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembersFileTest {
    @Test
    void noIdIsAFormulaAndEachCanBeReadBack(@TempDir Path folder) throws IOException {
        List<String> ids = List.of("=1+1", "@SUM(A1)", "+1", "-1+1", " =1", "'=1+1", "'tis", "-5", "'-5", "7");
        Path config = Files.writeString(
                folder.resolve("config.yaml"),
                "{name: t, nodes: {p: {features: 1}}, relations: {}, target: {type: p, classes: [a]}}");
        Path events = Files.write(
                folder.resolve("events.jsonl"), ids.stream().map("""
                {"kind":"node","type":"p","id":"%1$s","features":[1]}
                {"kind":"label","id":"%1$s","label":"a"}"""::formatted).toList());
        Path out = folder.resolve("out");
        Run.of("condense", events, "--config", config, "--out", out, "--members", folder.resolve("members"))
                .succeeds();
        Run.of("export", config, events, "--out", out, "--ids", folder.resolve("ids"))
                .succeeds();
        for (String name : List.of("members", "ids")) {
            List<String> fields = Files.readAllLines(folder.resolve(name)).stream()
                    .skip(1)
                    .map(line -> line.split(",", -1)[1])
                    .toList();
            assertThat(fields)
                    .containsExactlyInAnyOrder(
                            "'=1+1", "'@SUM(A1)", "'+1", "'-1+1", "' =1", "''=1+1", "'tis", "-5", "''-5", "7");
            assertThat(fields).map(Members::valueOf).containsExactlyInAnyOrderElementsOf(ids);
        }
    }
}
