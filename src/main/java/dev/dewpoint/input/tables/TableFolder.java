package dev.dewpoint.input.tables;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which files hold which tables. */
final class TableFolder {
    /** Files that may be tables, and may as well be notes or settings. */
    private static final Pattern OTHER_TEXT = Pattern.compile("(?i)[^.]*|.*\\.(json|txt|tab|psv|dat)(\\.gz)?");

    private TableFolder() {}

    /** The tables of each file of a folder, or of one file. */
    static Map<Path, List<TableSpec>> assign(List<TableSpec> tables, Path path) throws IOException {
        boolean folder = Files.isDirectory(path);
        List<Path> files = folder ? list(path) : List.of(path);
        Map<Path, List<TableSpec>> assigned = new TreeMap<>();
        List<TableSpec> open = new ArrayList<>();
        for (TableSpec table : tables) {
            List<Path> named =
                    files.stream().filter(file -> isNamed(table, file)).toList();
            List<Path> own = folder ? likeliest(table, named) : named;
            own.forEach(file ->
                    assigned.computeIfAbsent(file, unused -> new ArrayList<>()).add(table));
            if (own.isEmpty() || table.file().isEmpty()) {
                open.add(table);
            }
        }
        // Where the config has named every table's files, any other is none of them.
        for (Path file : open.isEmpty() ? List.<Path>of() : files) {
            if (!assigned.containsKey(file) && (!folder || Tables.hasTableName(file))) {
                assigned.put(file, tables.size() == 1 ? tables : fitting(open, file));
            }
        }
        if (assigned.isEmpty()) {
            throw holdsNone(path);
        }
        return assigned;
    }

    /** Without hidden files, and the locks of spreadsheets. */
    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> listed = Files.list(folder)) {
            return listed.filter(
                            file -> Files.isRegularFile(file) && !name(file).matches("(?s)[.~].*"))
                    .sorted()
                    .toList();
        }
    }

    static Refusal holdsNone(Path folder) {
        return new Refusal("holds no data set of HGB, OGB or DGL, and no CSV, TSV or JSON Lines file").at(folder);
    }

    /** A name that leaves the ending open also fits such as films.xlsx beside films.csv. */
    private static List<Path> likeliest(TableSpec table, List<Path> named) {
        if (!table.file().isEmpty() && !table.file().endsWith("*")) {
            return named;
        }
        List<Path> usual = named.stream().filter(Tables::hasTableName).toList();
        return usual.isEmpty()
                ? named.stream()
                        .filter(file -> OTHER_TEXT.matcher(name(file)).matches())
                        .toList()
                : usual;
    }

    private static boolean isNamed(TableSpec table, Path file) {
        if (table.file().isEmpty()) {
            return Tables.stem(file).equalsIgnoreCase(table.name());
        }
        String glob =
                Arrays.stream(table.file().split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
        return name(file).matches("(?iu)" + glob + "(\\.gz)?");
    }

    /** For a file of another name: the table whose columns it has. One without a header shows none. */
    private static List<TableSpec> fitting(List<TableSpec> tables, Path file) {
        List<TableSpec> fitting = tables.stream()
                .filter(table -> table.header().isEmpty())
                .filter(table -> {
                    List<String> columns = Sample.of(file, table).columns();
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

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
