package dev.dewpoint.input;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.base.text.TextFile;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.intake.EventBatch;
import dev.dewpoint.input.datasets.Conformer;
import dev.dewpoint.input.datasets.DataSets;
import dev.dewpoint.input.datasets.GraphFileReader;
import dev.dewpoint.input.datasets.SendableGraph;
import dev.dewpoint.input.events.EventParser;
import dev.dewpoint.input.tables.Tables;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** What a user names as INPUT: events as JSON Lines, tables, a graph file, or a data set in a folder or zip. */
public final class Input {
    private static final String STANDARD_INPUT = "-";

    private final String name;
    private final Path path;
    private final Kind kind;

    private enum Kind {
        EVENT_STREAM,
        TEXT_FILE,
        TABLE_FOLDER,
        GRAPH_FILE,
        DATA_SET_FOLDER,
        DATA_SET_ZIP
    }

    public Input(String name) throws IOException {
        this.name = name;
        path = Path.of(name);
        kind = kind();
    }

    public Path path() {
        return path;
    }

    public boolean carriesSchema() {
        return kind == Kind.GRAPH_FILE || kind == Kind.DATA_SET_FOLDER || kind == Kind.DATA_SET_ZIP;
    }

    /** False for a pipe. */
    public boolean isRepeatable() {
        return kind != Kind.EVENT_STREAM;
    }

    /** Whether it holds tuples, not events. Without {@code mapped} tables, JSON Lines are events, good or bad. */
    public boolean isTable(boolean mapped) {
        if (kind != Kind.TEXT_FILE) {
            return kind == Kind.TABLE_FOLDER;
        }
        boolean named = name.matches("(?i).*\\.[ct]sv(\\.gz)?");
        if (!mapped && !named) {
            return false;
        }
        String start = TextFile.start(path, 1 << 16).stripLeading();
        return (named || !start.isEmpty())
                && !(start.startsWith("{")
                        && Pattern.compile("\"kind\"\\s*:\\s*\"(node|edge|label)\"")
                                .matcher(start)
                                .find());
    }

    /** For an input that carries its schema. {@code schemaFor} gives the one to restate it in. */
    public WholeGraph readGraph(UnaryOperator<Schema> schemaFor, Progress progress) throws IOException {
        try {
            WholeGraph graph = switch (kind) {
                case DATA_SET_FOLDER, TABLE_FOLDER -> DataSets.readFolder(path, progress);
                case DATA_SET_ZIP -> DataSets.readZip(path, progress);
                default -> GraphFileReader.read(path, progress);
            };
            return Conformer.conform(graph, schemaFor.apply(graph.schema()));
        } catch (Refusal e) {
            throw placed(e);
        }
    }

    /** The same, to be sent. The nodes of an export keep their ids, so that later events find them. */
    public SendableGraph readToSend(Schema schema, Progress progress) throws IOException {
        if (kind != Kind.GRAPH_FILE) {
            return new SendableGraph(readGraph(carried -> schema, progress), WholeGraph.Naming.BY_ROW);
        }
        try {
            return GraphFileReader.readWithIds(path, schema, progress);
        } catch (Refusal e) {
            throw placed(e);
        }
    }

    /** Returns how many bad lines were left out. */
    public long readBatches(Config config, Consumer<byte[]> sink, Feedback feedback) throws IOException {
        AtomicLong skipped = new AtomicLong();
        readBatches(config, sink, feedback.badLines().andThen(line -> skipped.incrementAndGet()), feedback.progress());
        return skipped.get();
    }

    /** For events or tables: gives them in order, as batches for a graph of one shard. */
    public void readBatches(Config config, Consumer<byte[]> sink, Consumer<Refusal> badLines, Progress progress)
            throws IOException {
        Supplier<EventBatch> batches = () -> new EventBatch(config.schema(), 1);
        Consumer<EventBatch> results = batch -> sink.accept(batch.take().get(0));
        if (isTable(!config.tables().isEmpty())) {
            new Tables(config, path, null)
                    .read(batches, (batch, tuple) -> tuple.events().forEach(batch::add), results, badLines, progress);
        } else {
            readEvents(config.schema(), batches, EventBatch::add, results, badLines, progress);
        }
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
        if (isRepeatable()) {
            Lines.read(path, parsers, results, badLines, task, progress);
            return;
        }
        boolean standard = name.equals(STANDARD_INPUT);
        try (InputStream in = standard ? System.in : new FileInputStream(name)) {
            new Lines(standard ? "standard input" : name, in)
                    .read(parsers, results, badLines, done -> progress.report(task, done, -1));
        }
    }

    private Refusal placed(Refusal refusal) {
        return refusal instanceof ConfigRefusal
                        || String.valueOf(refusal.getMessage()).startsWith(name)
                ? refusal
                : refusal.at(name);
    }

    private Kind kind() throws IOException {
        if (name.equals(STANDARD_INPUT)) {
            return Kind.EVENT_STREAM;
        }
        if (!Files.isReadable(path)) {
            throw new Refusal(Files.exists(path) ? "cannot be read" : "no such file or folder").at(name);
        }
        if (Files.isDirectory(path)) {
            return DataSets.isIn(path) ? Kind.DATA_SET_FOLDER : Kind.TABLE_FOLDER;
        }
        if (!Files.isRegularFile(path)) {
            return Kind.EVENT_STREAM;
        }
        try (InputStream in = Files.newInputStream(path)) {
            String start = new String(in.readNBytes(9), StandardCharsets.ISO_8859_1);
            // A safetensors file starts with the length of its header as 8 bytes, of which the upper half is zero.
            boolean graphFile = start.endsWith("\0\0\0\0{") || name.endsWith(".safetensors");
            return graphFile
                    ? Kind.GRAPH_FILE
                    : start.startsWith("PK\3\4") || name.endsWith(".zip") ? Kind.DATA_SET_ZIP : Kind.TEXT_FILE;
        }
    }
}
