package dev.dewpoint.input;

import dev.dewpoint.config.Config;
import dev.dewpoint.graph.Event;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.graph.WholeGraph;
import dev.dewpoint.io.ConfigRefusal;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.shard.EventBatch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What a user names as INPUT: events as JSON Lines, a graph file, or an HGB folder or zip. */
public final class Input {
    private static final String STANDARD_INPUT = "-";

    private final String name;
    private final Path path;
    private final Kind kind;

    private enum Kind {
        EVENT_STREAM,
        EVENT_FILE,
        GRAPH_FILE,
        HGB_FOLDER,
        HGB_ZIP
    }

    public Input(String name) throws IOException {
        this.name = name;
        path = Path.of(name);
        kind = kind();
    }

    public boolean carriesSchema() {
        return kind != Kind.EVENT_STREAM && kind != Kind.EVENT_FILE;
    }

    /** False for a pipe. */
    public boolean isRepeatable() {
        return kind != Kind.EVENT_STREAM;
    }

    /** For an input that carries its schema. {@code schemaFor} gives the one to restate it in. */
    public WholeGraph readGraph(UnaryOperator<Schema> schemaFor, Progress progress) throws IOException {
        try {
            WholeGraph graph = switch (kind) {
                case HGB_FOLDER -> HgbReader.readFolder(path, progress);
                case HGB_ZIP -> HgbReader.readZip(path, progress);
                default -> GraphFileReader.read(path, progress);
            };
            return Conformer.conform(graph, schemaFor.apply(graph.schema()));
        } catch (ConfigRefusal e) {
            throw e;
        } catch (Refusal e) {
            throw e.at(name);
        }
    }

    /** For events: gives them in order, as batches for a graph of one shard. */
    public void readBatches(Config config, Consumer<byte[]> sink, Consumer<Refusal> badLines, Progress progress)
            throws IOException {
        readEvents(
                config.schema(),
                () -> new EventBatch(1),
                EventBatch::add,
                batch -> sink.accept(batch.take(0)),
                badLines,
                progress);
    }

    /** For events: each block of them is added to a collection of its own, which {@code results} then gets, in order. */
    public <C> void readEvents(
            Schema schema,
            Supplier<C> collections,
            BiConsumer<C, Event> add,
            Consumer<C> results,
            Consumer<Refusal> badLines,
            Progress progress)
            throws IOException {
        record Block<C>(EventParser parser, C events, BiConsumer<C, Event> add) implements Lines.Parser {
            @Override
            public void line(byte[] bytes, int from, int to) {
                add.accept(events, parser.parse(bytes, from, to - from));
            }
        }
        readLines(
                () -> new Block<>(new EventParser(schema), collections.get(), add),
                block -> results.accept(block.events()),
                badLines,
                "Reading",
                progress);
    }

    /** For events; see {@link Lines#read}. */
    public <P extends Lines.Parser> void readLines(
            Supplier<P> parsers, Consumer<P> results, Consumer<Refusal> badLines, String task, Progress progress)
            throws IOException {
        long size = isRepeatable() ? Files.size(path) : -1;
        boolean standard = name.equals(STANDARD_INPUT);
        try (InputStream in = standard ? System.in : new java.io.FileInputStream(name)) {
            new Lines(standard ? "standard input" : name, in)
                    .read(parsers, results, badLines, done -> progress.report(task, done, size));
        }
    }

    private Kind kind() throws IOException {
        if (name.equals(STANDARD_INPUT)) {
            return Kind.EVENT_STREAM;
        }
        if (!Files.isReadable(path)) {
            throw new Refusal(Files.exists(path) ? "cannot be read" : "no such file or folder").at(name);
        }
        if (!Files.isRegularFile(path)) {
            return Files.isDirectory(path) ? Kind.HGB_FOLDER : Kind.EVENT_STREAM;
        }
        try (InputStream in = Files.newInputStream(path)) {
            String start = new String(in.readNBytes(9), StandardCharsets.ISO_8859_1);
            // A safetensors file starts with the length of its header as 8 bytes, of which the upper half is zero.
            boolean graphFile = start.endsWith("\0\0\0\0{") || name.endsWith(".safetensors");
            return graphFile ? Kind.GRAPH_FILE : start.startsWith("PK") ? Kind.HGB_ZIP : Kind.EVENT_FILE;
        }
    }
}
