package dev.dewpoint.table;

import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.graph.Event;
import dev.dewpoint.io.ConfigRefusal;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's file, or a folder of such files, with the mapping of each. */
public final class Tables {
    private static final Pattern TABLE_FILE = Pattern.compile("(?i)[^.~].*\\.(csv|tsv|jsonl|ndjson)(\\.gz)?");

    /** Enough to find the header, and to see how numbers and dates are spelt. */
    private static final int SAMPLE_CHARS = 1 << 20;

    private final List<TableFile> files = new ArrayList<>();

    /** The events of one row, and its place by the column to order by. */
    public record Mapped(List<Event> events, double order) {}

    public Tables(Config config, Path path, @Nullable String orderBy) throws IOException {
        if (config.tables().isEmpty()) {
            throw new ConfigRefusal(path + ": a table needs the key tables in the config; dewpoint init writes one");
        }
        for (Path file : filesIn(path)) {
            List<TableSpec> named = config.tables().stream()
                    .filter(table -> isNamed(table, file))
                    .toList();
            for (TableSpec table : named.isEmpty() ? fitting(config, file) : named) {
                files.add(new TableFile(config, table, Sample.of(file, SAMPLE_CHARS, table.neededColumns()), orderBy));
            }
        }
        if (orderBy != null && files.stream().noneMatch(TableFile::isOrdered)) {
            throw new ConfigRefusal("--order-by: no file has the column " + Refusal.quote(orderBy));
        }
    }

    public static boolean hasTableName(Path file) {
        return TABLE_FILE.matcher(String.valueOf(file.getFileName())).matches();
    }

    /** Each run of rows is added to a collection of its own, which {@code results} then gets, in order. */
    public <C> void read(
            Supplier<C> collections,
            BiConsumer<C, Mapped> add,
            Consumer<C> results,
            Consumer<Refusal> badLines,
            Progress progress)
            throws IOException {
        for (TableFile file : files) {
            file.read(collections, add, results, badLines, progress);
        }
    }

    static List<Path> filesIn(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> listed = Files.list(path)) {
            List<Path> found = listed.filter(file -> hasTableName(file) && Files.isRegularFile(file))
                    .sorted()
                    .toList();
            if (found.isEmpty()) {
                throw new Refusal("holds no data set of HGB, OGB or DGL, and no CSV, TSV or JSON Lines file").at(path);
            }
            return found;
        }
    }

    static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?i)(\\.[a-z]+)?(\\.gz)?$", "");
    }

    private static boolean isNamed(TableSpec table, Path file) {
        if (table.file().isEmpty()) {
            return stem(file).equalsIgnoreCase(table.name());
        }
        String glob =
                Arrays.stream(table.file().split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
        return String.valueOf(file.getFileName()).matches("(?iu)" + glob + "(\\.gz)?");
    }

    /** For a file of another name: the table whose columns it has. */
    private static List<TableSpec> fitting(Config config, Path file) {
        if (config.tables().size() == 1) {
            return config.tables();
        }
        List<TableSpec> fitting = config.tables().stream()
                .filter(table -> {
                    List<String> columns =
                            Sample.of(file, SAMPLE_CHARS, table.neededColumns()).columns();
                    return table.neededColumns().stream()
                            .allMatch(name -> table.column(name).optional() || ColumnNames.has(name, columns));
                })
                .toList();
        if (fitting.size() != 1) {
            throw new Refusal("has the columns of " + (fitting.isEmpty() ? "no table" : "several tables")
                            + " of the config; name it after its table, set that table's file, or move it away")
                    .at(file);
        }
        return fitting;
    }
}
