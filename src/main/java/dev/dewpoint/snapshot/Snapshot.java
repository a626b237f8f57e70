package dev.dewpoint.snapshot;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.math.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A condensed graph, built up from a base and kept current by deltas. */
public final class Snapshot {
    /** The byte of a {@link #mix} that stands for zero. */
    public static final int MIX_ZERO = 128;

    private final Schema schema;
    private final byte[][] mixes;
    private final List<List<@Nullable Row>> rows = new ArrayList<>();
    private final List<List<@Nullable Inflow>> inflows = new ArrayList<>();
    private @Nullable Header header;

    public Snapshot(Schema schema) {
        this.schema = schema;
        mixes = new byte[schema.types().size()][0];
        schema.types().forEach(type -> rows.add(new ArrayList<>()));
        schema.publishedDirections().forEach(direction -> inflows.add(new ArrayList<>()));
    }

    public Schema schema() {
        return schema;
    }

    public Header header() {
        return requireNonNull(header);
    }

    public void setHeader(Header header) {
        this.header = header;
    }

    public void apply(Part part) {
        if (part instanceof Part.Rows changed) {
            mixes[changed.type()] = Objects.requireNonNullElse(changed.mix(), mixes[changed.type()]);
            for (Row row : changed.rows()) {
                reaching(rows.get(changed.type()), row.id()).set(row.id(), row.size() == 0 ? null : row);
            }
        } else if (part instanceof Part.Edges changed) {
            for (Inflow change : changed.inflows()) {
                List<@Nullable Inflow> held = reaching(inflows.get(changed.direction()), change.row());
                Inflow old = held.get(change.row());
                int[] edges = old == null ? change.edges() : Inflow.add(old.edges(), change.edges(), 1);
                held.set(change.row(), change.total() == 0 ? null : new Inflow(change.row(), change.total(), edges));
            }
        }
    }

    /** All of it, as the parts of a base. */
    public List<Part> asBase() {
        List<Part> parts = new ArrayList<>();
        for (int type = 0; type < rows.size(); type++) {
            parts.addAll(Part.Rows.split(type, rows(type)));
            if (mixes[type].length > 0) {
                parts.add(new Part.Rows(type, List.of(), mixes[type]));
            }
        }
        for (int direction = 0; direction < inflows.size(); direction++) {
            int index = direction;
            List<Inflow> all = inflows(direction);
            parts.addAll(Parallel.mapRanges(
                    all.size(), Part.Edges.PER_PART, (from, to) -> new Part.Edges(index, all.subList(from, to))));
        }
        return parts;
    }

    /** A square matrix that gives independent noise the correlation of the type's columns within rows; or empty. */
    public byte[] mix(int type) {
        return mixes[type];
    }

    /** Null where the row has no edges of that direction. */
    public @Nullable Inflow inflow(int direction, int row) {
        return row < inflows.get(direction).size() ? inflows.get(direction).get(row) : null;
    }

    /** The rows of a type, in the order of a file. */
    public List<Row> rows(int type) {
        return rows.get(type).stream().filter(Objects::nonNull).toList();
    }

    /** Per row id, the row's number in a file. */
    public int[] rowNumbers(int type) {
        int[] numbers = new int[rows.get(type).size()];
        int next = 0;
        for (Row row : rows(type)) {
            numbers[row.id()] = next++;
        }
        return numbers;
    }

    /** The rows that have edges of a published direction, in order. */
    public List<Inflow> inflows(int direction) {
        return inflows.get(direction).stream().filter(Objects::nonNull).toList();
    }

    public long rowCount() {
        return rows.stream().flatMap(List::stream).filter(Objects::nonNull).count();
    }

    public long edgeCount(int direction) {
        return inflows(direction).stream()
                .mapToLong(inflow -> inflow.edges().length / 2)
                .sum();
    }

    public long edgeCount() {
        return IntStream.range(0, inflows.size()).mapToLong(this::edgeCount).sum();
    }

    private static <T> List<@Nullable T> reaching(List<@Nullable T> list, int index) {
        while (list.size() <= index) {
            list.add(null);
        }
        return list;
    }
}
