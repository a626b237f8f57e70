package dev.dewpoint.cli;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.snapshot.Row;
import dev.dewpoint.snapshot.Snapshot;
import java.io.PrintWriter;
import java.util.Locale;

/** Describes a snapshot to a person. */
final class Listing {
    private Listing() {}

    static void print(Snapshot snapshot, PrintWriter out) {
        Schema schema = snapshot.schema();
        int width = Math.max(
                5, schema.typeNames().stream().mapToInt(String::length).max().orElse(0));
        String format = "%-" + width + "s %,13d %,10d %,10d%n";
        out.printf(format.replace(",", "").replace('d', 's'), "type", "nodes", "rows", "left out");
        long allLeftOut = 0;
        for (int type = 0; type < schema.types().size(); type++) {
            long nodes =
                    snapshot.header().nodes().getOrDefault(schema.type(type).name(), 0L);
            long leftOut =
                    nodes - snapshot.rows(type).stream().mapToLong(Row::size).sum();
            allLeftOut += leftOut;
            out.printf(
                    Locale.ROOT,
                    format,
                    schema.type(type).name(),
                    nodes,
                    snapshot.rows(type).size(),
                    leftOut);
        }
        out.printf(Locale.ROOT, format, "all", nodes(snapshot), snapshot.rowCount(), allLeftOut);
        long training =
                snapshot.rows(schema.target()).stream().filter(Row::trains).count();
        out.printf(
                Locale.ROOT,
                "%,d training rows, %,d edges, true ratio %.2f%%%n",
                training,
                snapshot.edgeCount(),
                percent(snapshot));
        if (training == 0 && allLeftOut > 0) {
            out.println("No node has a training label, and a snapshot holds only what is within 2 hops of one.");
        }
    }

    static String line(Snapshot snapshot) {
        return String.format(
                Locale.ROOT,
                "epoch %d: %,d nodes in %,d rows (%.2f%%), %,d edges",
                snapshot.header().epoch(),
                nodes(snapshot),
                snapshot.rowCount(),
                percent(snapshot),
                snapshot.edgeCount());
    }

    private static long nodes(Snapshot snapshot) {
        return snapshot.header().nodes().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private static double percent(Snapshot snapshot) {
        return 100.0 * snapshot.rowCount() / Math.max(1, nodes(snapshot));
    }
}
