package dev.dewpoint.table;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.graph.Event;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Tree;
import dev.dewpoint.text.CsvFile;
import dev.dewpoint.text.Dates;
import dev.dewpoint.text.Lines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file of one table, as CSV or JSON Lines. */
final class TableFile {
    private final Config config;
    private final TableSpec table;
    private final Sample sample;

    /** The needed columns, and then any to order by. */
    private final List<String> names;

    private final int[] positions;
    private final Conventions conventions;
    private final @Nullable ColumnReader order;

    TableFile(Config config, TableSpec table, Sample sample, @Nullable String orderBy) {
        this.config = config;
        this.table = table;
        this.sample = sample;
        names = new ArrayList<>(table.neededColumns());
        if (orderBy != null && ColumnNames.has(orderBy, sample.columns())) {
            int known = ColumnNames.find(orderBy, names);
            order = new ColumnReader(
                    orderBy,
                    names.size(),
                    table.column(known < 0 ? orderBy : names.get(known)),
                    table.blanks().toArray(String[]::new));
            names.add(orderBy);
        } else {
            order = null;
        }
        positions = names.stream().mapToInt(this::position).toArray();
        List<String> numbers = new ArrayList<>();
        List<String> times = new ArrayList<>();
        for (TableSpec.Feature feature : table.node() == null
                ? List.<TableSpec.Feature>of()
                : table.node().features()) {
            switch (feature.kind()) {
                case NUMBER -> numbers.addAll(sample.texts(position(feature.column())));
                case DATE -> times.addAll(sample.texts(position(feature.column())));
                default -> {}
            }
        }
        Stream.of(table.time(), order == null ? null : orderBy)
                .filter(Objects::nonNull)
                .forEach(name -> times.addAll(sample.texts(position(name))));
        conventions = Conventions.shownBy(numbers, times, sample.separator());
    }

    boolean isOrdered() {
        return order != null;
    }

    <C> void read(
            Supplier<C> collections,
            BiConsumer<C, Tables.Mapped> add,
            Consumer<C> results,
            Consumer<Refusal> badLines,
            Progress progress)
            throws IOException {
        ThreadLocal<RowMapper> mappers = ThreadLocal.withInitial(() -> new RowMapper(table, config));
        boolean tracked = mappers.get().needsLedger();
        BiConsumer<C, @Nullable Object[]> map = (collection, cells) -> {
            RowMapper mapper = mappers.get();
            // A pair of ends with a blank one is no edge, just as a blank foreign key is none.
            if (tracked || table.node() != null || table.label() != null || mapper.keyOf(cells) != null) {
                Event.TableRow row = mapper.map(cells, conventions, Event.Origin.UNKNOWN);
                add.accept(collection, new Tables.Mapped(tracked ? List.of(row) : row.events(), orderOf(cells)));
            }
        };
        if (sample.isJson()) {
            readJson(collections, map, results, badLines, progress);
            return;
        }
        record Run<C>(C rows, List<Refusal> faults) {}
        CsvFile.read(
                sample.path(),
                sample.separator(),
                records -> {
                    Run<C> run = new Run<>(collections.get(), new ArrayList<>());
                    for (CsvRecord record : records) {
                        try {
                            if (isData(record)) {
                                map.accept(run.rows(), cells(record));
                            }
                        } catch (Refusal e) {
                            run.faults().add(e.at(sample.path() + ", line " + record.getStartingLineNumber()));
                        }
                    }
                    return run;
                },
                run -> {
                    run.faults().forEach(badLines);
                    results.accept(run.rows());
                },
                progress);
    }

    private <C> void readJson(
            Supplier<C> collections,
            BiConsumer<C, @Nullable Object[]> map,
            Consumer<C> results,
            Consumer<Refusal> badLines,
            Progress progress)
            throws IOException {
        record Block<C>(C rows, List<String> names, BiConsumer<C, @Nullable Object[]> map) implements Lines.Parser {
            @Override
            public void line(byte[] bytes, int from, int to) {
                if (!(Tree.parseJson(bytes, from, to - from).value() instanceof Map<?, ?> object)) {
                    throw new Refusal("a row must be a JSON object");
                }
                map.accept(
                        rows,
                        names.stream()
                                .map(name -> object.get(ColumnNames.keyIn(object, name)))
                                .toArray());
            }
        }
        Lines.read(
                sample.path(),
                () -> new Block<>(collections.get(), names, map),
                block -> results.accept(block.rows()),
                badLines,
                "Reading",
                progress);
    }

    /** Not a title, a blank row, or the header, which files that were joined repeat. */
    private boolean isData(CsvRecord record) {
        return record.getStartingLineNumber() > sample.headerLine()
                && !(record.getField(0).isBlank() && Sample.isBlank(record.getFields()))
                && !(record.getField(0).endsWith(sample.columns().get(0))
                        && record.getFieldCount() == sample.columns().size()
                        && record.getField(0)
                                .replace("\uFEFF", "")
                                .equals(sample.columns().get(0))
                        && record.getFields()
                                .subList(1, record.getFieldCount())
                                .equals(sample.columns().subList(1, record.getFieldCount())));
    }

    private @Nullable Object[] cells(CsvRecord record) {
        int count = record.getFieldCount();
        int expected = sample.columns().size();
        if (count != expected
                && !Sample.isBlank(
                        count > expected
                                ? record.getFields().subList(expected, count)
                                : sample.columns().subList(count, expected))) {
            throw new Refusal("has " + count + " cells, and the header has " + expected);
        }
        @Nullable Object[] cells = new Object[positions.length];
        for (int at = 0; at < cells.length; at++) {
            cells[at] = positions[at] < 0 ? null : record.getField(positions[at]);
        }
        return cells;
    }

    /** A number or a time. A blank comes before all else. */
    private double orderOf(@Nullable Object[] cells) {
        String text = order == null ? null : order.text(cells);
        if (order == null || text == null) {
            return Double.NEGATIVE_INFINITY;
        }
        try {
            double value = Dates.isDate(text)
                    ? requireNonNull(order.time(cells, conventions)).doubleValue()
                    : order.number(cells, conventions);
            return Double.isNaN(value) ? Double.NEGATIVE_INFINITY : value;
        } catch (Refusal e) {
            throw e.at(order.name());
        }
    }

    private int position(String name) {
        try {
            int found = ColumnNames.find(name, sample.columns());
            if (found < 0 && !table.column(name).optional()) {
                throw Refusal.unknown(
                                "column",
                                name,
                                sample.columns().stream().map(Refusal::quote).toList())
                        .at("the table " + table.name());
            }
            return found;
        } catch (Refusal e) {
            throw e.at(sample.path());
        }
    }
}
