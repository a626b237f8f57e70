package dev.dewpoint.base.text;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.math.Parallel;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a large CSV file in runs of records. Cutting the next, mapping these and using the last go on side by side. */
public final class CsvFile {

    /** No text has it. */
    private static final char NO_QUOTE = '\uFFFF';

    private static final int FIELDS_PER_RUN = 4096;
    private static final int RUNS_AT_ONCE = 4;
    private static final int START_CHARS = 1 << 20;

    private final Iterator<CsvRecord> records;
    private long line;

    /** The parser that allows spaces around quotes is the slower one, so it is used only if {@code start} has such. */
    private CsvFile(Reader text, char separator, boolean quoting, String start) {
        records = CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quoting ? '"' : NO_QUOTE)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(quoting
                        && separator != ' '
                        && Stream.of(separator + " \"", "\" " + separator, "\" \n", "\" \r")
                                .anyMatch(start::contains))
                .build(new CsvRecord.Builder(), text)
                .iterator();
    }

    /** As many records as are well formed under this separator. */
    public static List<CsvRecord> recordsOf(String text, char separator, int most) {
        List<CsvRecord> found = new ArrayList<>();
        try {
            boolean quoting = Quoting.isUsedIn(new StringReader(text), separator);
            for (Iterator<CsvRecord> records = new CsvFile(new StringReader(text), separator, quoting, text).records;
                    found.size() < most && records.hasNext(); ) {
                found.add(records.next());
            }
        } catch (CsvParseException | IOException e) {
            // The separator is another, or reading the whole file will name the fault.
        }
        return found;
    }

    /** {@code results} gets what {@code map} makes of each run, in order and one at a time. */
    public static <T> void read(
            Path path, char separator, Function<List<CsvRecord>, T> map, Consumer<T> results, Progress progress) {
        try (TextFile file = new TextFile(path)) {
            CsvFile csv = new CsvFile(
                    file.reader(), separator, usesQuoting(path, separator), TextFile.start(path, START_CHARS));
            List<List<CsvRecord>> cut = csv.nextRuns(path);
            List<T> mapped = List.of();
            while (!cut.isEmpty() || !mapped.isEmpty()) {
                List<List<CsvRecord>> runs = cut;
                List<T> ready = mapped;
                AtomicReference<List<List<CsvRecord>>> next = new AtomicReference<>();
                List<T> made = new ArrayList<>(Collections.nCopies(runs.size(), null));
                Parallel.each(runs.size() + 2, task -> {
                    switch (task) {
                        case 0 -> next.set(csv.nextRuns(path));
                        case 1 -> ready.forEach(results);
                        default -> made.set(task - 2, map.apply(runs.get(task - 2)));
                    }
                });
                cut = requireNonNull(next.get());
                mapped = made;
                file.report("Reading " + path.getFileName(), progress);
            }
        } catch (IOException e) {
            throw TextFile.refusal(e).at(path);
        }
    }

    /** For a file in which any bad record is the end. */
    public static <T> void forEach(
            Path path, char separator, Function<CsvRecord, T> map, Consumer<T> sink, Progress progress) {
        Function<CsvRecord, T> placing = record -> {
            try {
                return map.apply(record);
            } catch (Refusal e) {
                throw e.at(path + ", line " + record.line());
            }
        };
        read(path, separator, run -> run.stream().map(placing).toList(), items -> items.forEach(sink), progress);
    }

    private static boolean usesQuoting(Path path, char separator) throws IOException {
        try (TextFile file = new TextFile(path)) {
            return Quoting.isUsedIn(file.reader(), separator);
        }
    }

    private List<List<CsvRecord>> nextRuns(Path path) {
        List<List<CsvRecord>> runs = new ArrayList<>();
        try {
            while (runs.size() < RUNS_AT_ONCE && records.hasNext()) {
                List<CsvRecord> run = new ArrayList<>();
                for (int fields = 0; fields < FIELDS_PER_RUN && records.hasNext(); ) {
                    CsvRecord record = records.next();
                    run.add(record);
                    fields += record.size();
                    line = record.line();
                }
                runs.add(run);
            }
        } catch (UncheckedIOException e) {
            throw TextFile.refusal(requireNonNull(e.getCause())).at(path + ", after line " + line);
        } catch (CsvParseException e) {
            throw new Refusal(
                            "is not valid CSV: a quote is out of place, never closed or written as \\\" and not doubled,"
                                    + " or a field is too long")
                    .at(path + ", after line " + line);
        }
        return runs;
    }
}
