package dev.dewpoint.input.tables;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's file, or a folder of such files, with the mapping of each. */
public final class Tables {
    private static final Pattern TABLE_FILE = Pattern.compile("(?i)[^.~].*\\.(csv|tsv|jsonl|ndjson)(\\.gz)?");

    private final List<TableFile> files = new ArrayList<>();

    /** The events of one tuple, and its place by the column to order by. */
    public record Mapped(List<Event> events, double order) {}

    public Tables(Config config, Path path, @Nullable String orderBy) throws IOException {
        if (config.tables().isEmpty()) {
            throw new ConfigRefusal(path + ": a table needs the key tables in the config; dewpoint init writes one");
        }
        TableFolder.assign(config.tables(), path)
                .forEach((file, tables) -> tables.forEach(
                        table -> files.add(new TableFile(config, table, Sample.of(file, table), orderBy))));
        if (orderBy != null && files.stream().noneMatch(TableFile::isOrdered)) {
            throw new ConfigRefusal("--order-by: no file has the column " + Refusal.quote(orderBy));
        }
    }

    public static boolean hasTableName(Path file) {
        return TABLE_FILE.matcher(String.valueOf(file.getFileName())).matches();
    }

    /** Each run of tuples is added to a collection of its own, which {@code results} then gets, in order. */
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
        List<Path> found =
                TableFolder.list(path).stream().filter(Tables::hasTableName).toList();
        if (found.isEmpty()) {
            throw TableFolder.holdsNone(path);
        }
        return found;
    }

    static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?i)(\\.[a-z]+)?(\\.gz)?$", "");
    }
}
