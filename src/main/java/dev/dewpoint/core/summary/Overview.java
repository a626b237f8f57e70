package dev.dewpoint.core.summary;

import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Row;
import dev.dewpoint.snapshot.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Describes the rows that a shard has published: how many, of which classes, and how well they part the features. */
public final class Overview {
    /** The variance is judged by the first columns, so that it costs little on a wide type. */
    private static final int COLUMNS = 64;

    /** Per type, over the shards so far. */
    private final Map<Integer, double[]> sums = new TreeMap<>();

    /** Adds this shard's counts to {@code figures}, and writes its share of the variance for {@link #read}. */
    public static void describe(Snapshot published, List<String> classes, Figures figures, ByteWriter out) {
        Schema schema = published.schema();
        out.unsigned(schema.types().size());
        for (int type = 0; type < schema.types().size(); type++) {
            List<Row> rows = published.rows(type);
            figures.add(Figure.ROWS, schema.type(type).name(), rows.size());
            out.doubles(sums(rows, schema.type(type).width()));
        }
        List<Schema.Direction> directions = schema.publishedDirections();
        for (int index = 0; index < directions.size(); index++) {
            figures.add(Figure.EDGES, directions.get(index).name(), (double) published.edgeCount(index));
        }
        for (Row row : published.rows(schema.target())) {
            for (int entry = 0; entry < Packed.entries(row.classShares(), classes.size()); entry++) {
                String name = classes.get(Packed.column(row.classShares(), classes.size(), entry));
                double share = Packed.value(row.classShares(), classes.size(), entry);
                figures.add(Figure.TRAINING_ROWS, name, share);
                figures.add(Figure.TRAINING_NODES, name, Math.rint(share * row.size()));
            }
        }
    }

    public void read(ByteReader in) {
        for (int type = 0, types = in.index(); type < types; type++) {
            sums.merge(type, in.doubles(), (one, other) -> {
                Arrays.setAll(one, at -> one[at] + other[at]);
                return one;
            });
        }
    }

    /** Once it has read every shard's share. */
    public void addTo(Figures figures, Schema schema) {
        sums.forEach((type, all) ->
                figures.add(Figure.EXPLAINED_VARIANCE, schema.type(type).name(), explained(all)));
    }

    /** Per column, over all members: their rows' means, the squares of those, and the same of the deviations. Last, their number. */
    private static double[] sums(List<Row> rows, int width) {
        double[] sums = new double[4 * COLUMNS + 1];
        for (Row row : rows) {
            addPowers(row.means(), width, row.size(), sums, 0);
            addPowers(row.deviations(), width, row.size(), sums, 2 * COLUMNS);
            sums[4 * COLUMNS] += row.size();
        }
        return sums;
    }

    private static void addPowers(float[] packed, int width, int weight, double[] sums, int from) {
        for (int entry = 0, entries = Math.min(COLUMNS, Packed.entries(packed, width)); entry < entries; entry++) {
            int column = Packed.column(packed, width, entry);
            if (column < COLUMNS) {
                double value = Packed.value(packed, width, entry);
                sums[from + column] += weight * value;
                sums[from + COLUMNS + column] += weight * value * value;
            }
        }
    }

    /** The mean over the columns that vary, so that none counts more for its unit. */
    private static double explained(double[] sums) {
        return IntStream.range(0, COLUMNS)
                .mapToDouble(column -> {
                    double between =
                            Math.max(0, sums[COLUMNS + column] - sums[column] * sums[column] / sums[4 * COLUMNS]);
                    return between / (between + sums[3 * COLUMNS + column]);
                })
                .filter(Double::isFinite)
                .average()
                .orElse(1);
    }
}
