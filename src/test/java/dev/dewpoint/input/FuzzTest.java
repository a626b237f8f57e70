package dev.dewpoint.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Slice;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.ConfigSource;
import dev.dewpoint.input.events.EventParser;
import dev.dewpoint.input.events.EventWriter;
import dev.dewpoint.snapshot.Offsets;
import dev.dewpoint.testing.DataSetFiles;
import dev.dewpoint.testing.RandomHistory;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Damages valid input at random. A reader may take it or refuse it, but nothing else. {@code -Dfuzz=N} runs longer. */
@Timeout(600)
class FuzzTest {
    private static final int RUNS = Integer.getInteger("fuzz", 500);
    private static final List<String> WORDS = List.of(
            "null",
            "-1",
            "0",
            "1e999",
            "2147483647",
            "99999999999999999999",
            "\"\"",
            "[]",
            "{}",
            "[[",
            "\n",
            "\t",
            ",",
            "\"",
            "NaN",
            "true",
            ":",
            "/",
            "\\ud800",
            "é",
            "&a",
            "*a",
            "1e2147483647");

    private final RandomHistory history = new RandomHistory(1, 1, 8, 0.1);

    @TempDir
    private Path folder;

    private interface Reader {
        void read(byte[] bytes) throws Exception;
    }

    @Test
    void events() throws Exception {
        Schema schema = history.config().schema();
        EventParser parser = new EventParser(schema);
        for (Event event : history.events().subList(0, 30)) {
            fuzz(new EventWriter(schema).value(event), bytes -> parser.parse(bytes, 0, bytes.length));
        }
    }

    @Test
    void configs() throws Exception {
        try (Stream<Path> files = Files.list(Path.of("topology"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".yaml")).toList()) {
                fuzz(
                        Files.readAllBytes(file),
                        bytes -> ConfigSource.ofText("fuzz", new String(bytes, UTF_8))
                                .resolve());
            }
        }
    }

    @Test
    void graphFiles() throws Exception {
        byte[] valid = new TensorWriter()
                .add("x/a", Dtype.F32, out -> out.putFloats(new float[] {1, 2, 0, 4}), 2, 2)
                .addInts("y/a", new int[] {0, -1})
                .add("train_mask/a", Dtype.BOOL, out -> out.putBytes(new byte[] {1, 0}), 2)
                .add("edge_index/b/r/a", Dtype.I32, out -> IntStream.of(0, 1).forEach(out::putInt), 2, 1)
                .toBytes(Map.of(
                        "dewpoint", "{\"format\":1,\"target\":\"a\",\"classes\":[\"c\"],\"num_nodes\":{\"b\":1}}"));
        Path file = folder.resolve("graph.safetensors");
        fuzz(valid, bytes -> readGraph(Files.write(file, bytes)));
        // With its length put right, damage to the header reaches beyond the first check.
        int end = Long.BYTES
                + ByteBuffer.wrap(valid).order(ByteOrder.LITTLE_ENDIAN).getInt();
        fuzz(
                Arrays.copyOfRange(valid, Long.BYTES, end),
                header -> readGraph(Files.write(
                        file,
                        ByteBuffer.allocate(valid.length - end + Long.BYTES + header.length)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putLong(header.length)
                                .put(header)
                                .put(valid, end, valid.length - end)
                                .array())));
    }

    @Test
    void hgbFolders() throws Exception {
        Map<String, String> files = Map.of(
                "info.dat",
                        "{\"node.dat\":{\"node type\":{\"0\":\"a\",\"1\":\"b\"}},\"link.dat\":{\"link type\":{\"0\":{\"meaning\":\"a-b\"}}},\"label.dat\":{\"node type\":{\"0\":{\"0\":\"x\",\"1\":\"y\"}}}}",
                "node.dat", "0\tn\t0\t0.0,1.5,0\n1\tn\t0\t1,0,2e1\n2\tn\t1\n",
                "link.dat", "0\t2\t0\t1.0\n2\t0\t1\t1.0\n",
                "label.dat", "0\tn\t0\t0,1\n",
                "label.dat.test", "1\tn\t0\t1\n");
        fuzzFolder(files, () -> readGraph(folder));
    }

    @Test
    void ogbAndDglFolders(@TempDir Path other) throws Exception {
        fuzzFolder(DataSetFiles.OGB, () -> readGraph(folder));
        folder = other;
        fuzzFolder(DataSetFiles.DGL, () -> readGraph(folder));
    }

    @Test
    void tables() throws Exception {
        Config config = ConfigSource.ofFile(Path.of("topology/fraud.yaml")).resolve();
        Callable<?> read = () -> {
            GraphBuilder builder = new GraphBuilder(config);
            new Input(folder.toString()).readBatches(config, builder::apply, Lines.FAIL, Progress.NONE);
            return builder.build();
        };
        fuzzFolder(
                Map.of(
                        "accounts.csv",
                                "id,balance,opened,country,referrer_id,is_fraud\n1,\"1,234.5\",25-Sep-21,DE,,true\n2,3,2020-01-02,,1.0,\n",
                        "payments.jsonl", "{\"id\":1,\"account_id\":1,\"merchant_id\":[2],\"paid_at\":1700000000}\n"),
                read);
        RecordParser parser = new RecordParser(config);
        Offsets.Partition accounts = new Offsets.Partition("bank.public.accounts", 0);
        fuzz("""
     {"schema":{"fields":[{"field":"after","fields":[{"field":"opened","name":"io.debezium.time.Date"},
     {"field":"balance","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}}]}]},
     "payload":{"op":"u","source":{"lsn":5},"before":{"id":2},
     "after":{"id":1,"balance":"MDk=","opened":19000,"country":"DE","referrer_id":null,"is_fraud":false}}}""".getBytes(UTF_8), bytes -> parser.parse(accounts, null, Slice.of(bytes)));
        fuzz(
                "{\"schema\":{},\"payload\":{\"id\":1}}".getBytes(UTF_8),
                bytes -> parser.parse(accounts, Slice.of(bytes), null));
    }

    @Test
    void whatIsPastALimitIsRefusedByName() throws Exception {
        Path file = folder.resolve("huge.safetensors");
        try (RandomAccessFile huge = new RandomAccessFile(file.toFile(), "rw")) {
            huge.writeLong(Long.reverseBytes(90_000_000));
            huge.setLength(100_000_000);
        }
        assertThatThrownBy(() -> readGraph(file)).hasMessageContaining("the limit is 16 MiB");
        assertThatThrownBy(() -> Tree.parseJson("[".repeat(100_000))).hasMessageContaining("nesting depth");
        assertThatThrownBy(() -> ConfigSource.ofText("deep", "a: " + "[".repeat(100_000)))
                .hasMessageContaining("nested too deeply");
    }

    private void fuzzFolder(Map<String, String> files, Callable<?> read) throws Exception {
        for (String name : new TreeSet<>(files.keySet())) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                Files.createDirectories(folder.resolve(file.getKey()).getParent());
                Files.writeString(folder.resolve(file.getKey()), file.getValue());
            }
            fuzz(files.get(name).getBytes(UTF_8), bytes -> {
                Files.write(folder.resolve(name), bytes);
                read.call();
            });
        }
    }

    private static WholeGraph readGraph(Path path) throws Exception {
        return new Input(path.toString()).readGraph(schema -> schema, Progress.NONE);
    }

    private static void fuzz(byte[] valid, Reader reader) throws Exception {
        reader.read(valid);
        for (int seed = 0; seed < RUNS; seed++) {
            byte[] damaged = damage(valid, new SplittableRandom(seed));
            try {
                reader.read(damaged);
            } catch (Refusal e) {
                assertThat(e.getMessage()).isNotBlank();
            } catch (Exception | Error e) {
                throw new AssertionError("with the seed " + seed + ": " + new String(damaged, UTF_8), e);
            }
        }
    }

    private static byte[] damage(byte[] valid, SplittableRandom random) {
        String text = new String(valid, StandardCharsets.ISO_8859_1);
        for (int left = 1 + random.nextInt(2); left > 0 && !text.isEmpty(); left--) {
            int from = random.nextInt(text.length());
            int to = Math.min(text.length(), from + random.nextInt(random.nextBoolean() ? 2 : 20));
            String word = WORDS.get(random.nextInt(WORDS.size()));
            text = text.substring(0, from)
                    + switch (random.nextInt(6)) {
                        case 0 -> "";
                        case 1 -> (char) random.nextInt(256) + text.substring(from + 1);
                        case 2 -> text.substring(from, to) + text.substring(from);
                        case 3 -> word + text.substring(to);
                        // A whole value, so that what is left may still parse.
                        case 4 ->
                            text.substring(from)
                                    .replaceFirst(
                                            "(?<=[:,\\[\t ])(\"[^\"]*\"|[\\w.]+|\\[[^\\[\\]]*]|\\{[^{}]*})",
                                            Matcher.quoteReplacement(word));
                        default -> text.substring(to);
                    };
        }
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
