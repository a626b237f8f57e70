package dev.dewpoint.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.service.http.Reply;
import dev.dewpoint.service.http.WebServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code export --url} against a server that misbehaves, and {@code send} of an export that is damaged. */
class ExportUrlTest {
    @TempDir
    Path folder;

    private Path config;
    private Path out;
    private byte[] graph;

    @BeforeEach
    void exportAFile() throws IOException {
        config = Files.writeString(folder.resolve("shop.yaml"), """
                name: shop
                nodes: {item: {features: 1}}
                target: {type: item, classes: [new]}
                """);
        Path events = Files.writeString(folder.resolve("events.jsonl"), """
                {"kind":"node","type":"item","id":"cup","features":[1]}
                {"kind":"node","type":"item","id":"mug","features":[2]}
                """);
        Path whole = folder.resolve("whole.safetensors");
        Run.of("export", config, events, "--out", whole).succeeds();
        graph = Files.readAllBytes(whole);
        out = Files.createDirectory(folder.resolve("out")).resolve("graph.safetensors");
    }

    @Test
    void itWaitsOutARestore() throws IOException {
        Run run = export(Reply.text(503, "a shard is restoring"), sending(graph, graph.length))
                .succeeds();
        assertThat(run.err()).contains("a shard is restoring");
        assertThat(run.out()).contains("2 nodes and 0 edges");
        assertThat(out).hasBinaryContent(graph);
    }

    @Test
    void aReplyThatIsCutOffLeavesNoFile() throws IOException {
        byte[] most = Arrays.copyOf(graph, graph.length - 1);
        export(sending(most, graph.length)).failsWith(1, "the reply was cut off");
        export(sending(most, 0)).failsWith(1, "the reply was cut off");
        export(sending(Arrays.copyOf(graph, 20), 0)).failsWith(1, "is cut short");
        assertThat(out.getParent()).isEmptyDirectory();
    }

    @Test
    void whatIsNotTheGraphIsRefused() throws IOException {
        export(Reply.text(200, "<html>Sign in</html>")).failsWith(1, "is not a safetensors file");
        export(Reply.text(401, "no")).failsWith(1, "DEWPOINT_HTTP_TOKEN");
        export(Reply.text(507, "free some space")).failsWith(1, "answers 507: free some space");
        export(sending(replaced("shop", "bank"), 0)).failsWith(1, "serves the graph \"bank\"");
        assertThat(out.getParent()).isEmptyDirectory();
    }

    @Test
    void badUsageIsRefusedWithoutItsPassword() {
        Run run = Run.of("export", config, "--out", out, "--url", "http://me:s3cret@127.0.0.1:0");
        run.failsWith(2, "--url: expected");
        assertThat(run.err()).doesNotContain("s3cret");
        Run.of("export", config, "--out", out, "--url", "http://127.0.0.1:0", "--at", folder.resolve("any"))
                .failsWith(2, "neither INPUT nor --at");
    }

    @Test
    void sendRefusesIdsThatAreDamaged() throws IOException {
        Path file = folder.resolve("damaged.safetensors");
        Run.of("send", config, Files.write(file, replaced("cupmug", "cupcup")), "--bootstrap", "127.0.0.1:0")
                .failsWith(1, "id/item: has \"cup\" twice");
        Run.of("send", config, Files.write(file, replaced("cupmug", "cupmÿg")), "--bootstrap", "127.0.0.1:0")
                .failsWith(1, "the id of row 1 is not UTF-8");
    }

    private byte[] replaced(String text, String other) {
        return new String(graph, ISO_8859_1).replace(text, other).getBytes(ISO_8859_1);
    }

    /** Says that it has {@code length}, or with 0 leaves that open. */
    private static Reply sending(byte[] bytes, long length) {
        return Reply.bytes(length, channel -> channel.write(ByteBuffer.wrap(bytes)), () -> {});
    }

    private Run export(Reply... replies) throws IOException {
        Deque<Reply> waiting = new ArrayDeque<>(List.of(replies));
        try (WebServer server = new WebServer(WebServer.Place.loopback(0))) {
            server.open("/graph", waiting::remove);
            server.start();
            return Run.of("export", config, "--url", server.address() + "/", "--out", out);
        }
    }
}
