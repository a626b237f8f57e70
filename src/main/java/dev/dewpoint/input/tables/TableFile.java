package dev.dewpoint.input.tables;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.CsvFile;
import dev.dewpoint.base.text.CsvRecord;
import dev.dewpoint.base.text.Dates;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.base.text.TextFile;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file of one table, as CSV or JSON. */
final class TableFile {
    private static final int TUPLES_PER_RUN = 1024;

    private final Config config;
    private final TableSpec table;
    private final Sample sample;

    /** The needed columns, and then any to order by. */
    private final List<String> names;

    private final int[] positions;
    private final SavedColumn[] saved;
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
        MissingWords missing = new MissingWords(sample);
        saved = IntStream.range(0, positions.length)
                .mapToObj(at -> new SavedColumn(
                        names.get(at), positions[at], table, config.schema().classes(), sample, missing))
                .toArray(SavedColumn[]::new);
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
        ThreadLocal<TupleMapper> mappers = ThreadLocal.withInitial(() -> new TupleMapper(table, config));
        boolean tracked = mappers.get().needsLedger();
        BiConsumer<C, @Nullable Object[]> map = (collection, fields) -> {
            TupleMapper mapper = mappers.get();
            // A pair of ends with a blank one is no edge, just as a blank foreign key is none.
            if (tracked || table.node() != null || table.label() != null || mapper.keyOf(fields) != null) {
                Event.TableTuple tuple = mapper.map(fields, conventions, Event.Origin.UNKNOWN);
                add.accept(collection, new Tables.Mapped(tracked ? List.of(tuple) : tuple.events(), orderOf(fields)));
            }
        };
        CsvLayout layout = sample.layout();
        if (sample.spread()) {
            readSpreadJson(collections, map, results, badLines, progress);
            return;
        }
        if (layout == null) {
            readJsonLines(collections, map, results, badLines, progress);
            return;
        }
        record Run<C>(C tuples, List<Refusal> faults) {}
        CsvFile.read(
                sample.path(),
                sample.separator(),
                records -> {
                    Run<C> run = new Run<>(collections.get(), new ArrayList<>());
                    for (CsvRecord record : records) {
                        try {
                            if (layout.isTuple(record)) {
                                map.accept(run.tuples(), fields(record));
                            }
                        } catch (Refusal e) {
                            run.faults().add(e.at(sample.path() + ", line " + record.line()));
                        }
                    }
                    return run;
                },
                run -> {
                    run.faults().forEach(badLines);
                    results.accept(run.tuples());
                },
                progress);
    }

    private <C> void readJsonLines(
            Supplier<C> collections,
            BiConsumer<C, @Nullable Object[]> map,
            Consumer<C> results,
            Consumer<Refusal> badLines,
            Progress progress)
            throws IOException {
        record Block<C>(C tuples, TableFile file, BiConsumer<C, @Nullable Object[]> map) implements Lines.Parser {
            @Override
            public void line(byte[] bytes, int from, int to) {
                map.accept(
                        tuples,
                        file.fields(JsonTuples.object(
                                Tree.parseJson(bytes, from, to - from).value())));
            }
        }
        Lines.read(
                sample.path(),
                () -> new Block<>(collections.get(), this, map),
                block -> results.accept(block.tuples()),
                badLines,
                "Reading",
                progress);
    }

    private <C> void readSpreadJson(
            Supplier<C> collections,
            BiConsumer<C, @Nullable Object[]> map,
            Consumer<C> results,
            Consumer<Refusal> badLines,
            Progress progress) {
        List<Consumer<C>> run = new ArrayList<>();
        try (TextFile file = new TextFile(sample.path())) {
            Runnable flush = () -> {
                C tuples = collections.get();
                run.forEach(tuple -> tuple.accept(tuples));
                run.clear();
                results.accept(tuples);
                file.report("Reading", progress);
            };
            JsonTuples.read(sample.path(), file.reader(), (tuple, line) -> {
                run.add(tuples -> {
                    try {
                        map.accept(tuples, fields(JsonTuples.object(tuple)));
                    } catch (Refusal e) {
                        badLines.accept(e.at(sample.path() + ", line " + line));
                    }
                });
                if (run.size() == TUPLES_PER_RUN) {
                    flush.run();
                }
            });
            flush.run();
        } catch (IOException e) {
            throw TextFile.refusal(e).at(sample.path());
        }
    }

    private @Nullable Object[] fields(Map<?, ?> object) {
        @Nullable Object[] fields = new Object[saved.length];
        for (int at = 0; at < fields.length; at++) {
            fields[at] = saved[at].restored(object.get(ColumnNames.keyIn(object, names.get(at))), true);
        }
        return fields;
    }

    private @Nullable Object[] fields(CsvRecord record) {
        @Nullable Object[] fields = new Object[saved.length];
        for (int at = 0; at < fields.length; at++) {
            int position = positions[at];
            fields[at] = position < 0
                    ? null
                    : saved[at].restored(record.get(position), record.quoted().get(position));
        }
        return fields;
    }

    /** A number or a time. A blank comes before all else. */
    private double orderOf(@Nullable Object[] fields) {
        String text = order == null ? null : order.text(fields);
        if (order == null || text == null) {
            return Double.NEGATIVE_INFINITY;
        }
        try {
            double value = Dates.isDate(text)
                    ? requireNonNull(order.time(fields, conventions)).doubleValue()
                    : order.number(fields, conventions);
            return Double.isNaN(value) ? Double.NEGATIVE_INFINITY : value;
        } catch (Refusal e) {
            throw e.at(order.name());
        }
    }

    private int position(String name) {
        try {
            int found = ColumnNames.find(name, sample.columns());
            if (found < 0
                    && sample.layout() != null
                    && names.stream().noneMatch(other -> ColumnNames.has(other, sample.columns()))
                    && table.header().isEmpty()) {
                throw new Refusal("has no header with a column of the table " + table.name() + ", such as "
                        + Refusal.quote(name) + "; if it has none at all, list its columns under tables."
                        + table.name() + ".header");
            }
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
