package dev.dewpoint.core.cluster;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Centroids;
import java.util.Arrays;

/**
 * A set of similar nodes of one type and role, divided into rows: the unit that is clustered again. Every shard has the
 * same copy. It always has a row, so a node that is routed here has a place at once.
 */
final class Cell {
    final int type;
    final int id;

    /** The role of its nodes; see {@link Roles}. */
    final int role;

    float[] centre;
    int[] rows;
    Centroids centroids;

    /** The number of rows that it was last fitted for. It has fewer where its nodes are too much alike. */
    int granted = 1;

    /** How much has changed since then: 1 for a node that came or left, and the squared distance for one that moved. */
    float staleness;

    /** The staleness that fits from its present rows have absorbed. Such fits keep to the old division, good or not. */
    float wear;

    /** Its nodes on all shards, as of the last census. */
    int size;

    Cell(int type, int id, int role, float[] centre, int[] rows, float[][] centroids) {
        this.type = type;
        this.id = id;
        this.role = role;
        this.centre = centre;
        this.rows = rows;
        this.centroids = new Centroids(centroids);
    }

    /** What it takes of the budget. */
    int heldRows() {
        return size == 0 ? 0 : rows.length;
    }

    void write(ByteWriter out) {
        out.unsigned(role).floats(centre).indices(rows);
        for (float[] centroid : centroids.points()) {
            out.floats(centroid);
        }
        out.unsigned(granted).unsigned(Float.floatToIntBits(wear));
    }

    static Cell read(int type, int id, ByteReader in) {
        int role = in.index();
        float[] centre = in.floats();
        int[] rows = in.indices();
        float[][] centroids = new float[rows.length][];
        Arrays.setAll(centroids, row -> in.floats());
        Cell cell = new Cell(type, id, role, centre, rows, centroids);
        cell.granted = in.index();
        cell.wear = Float.intBitsToFloat(in.index());
        return cell;
    }
}
