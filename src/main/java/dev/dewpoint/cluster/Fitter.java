package dev.dewpoint.cluster;

import dev.dewpoint.embed.Embedder;
import dev.dewpoint.io.ByteWriter;
import dev.dewpoint.math.KMeans;
import dev.dewpoint.math.Parallel;
import dev.dewpoint.math.Seeds;
import dev.dewpoint.math.Sketch;
import dev.dewpoint.shard.Mail;
import dev.dewpoint.shard.Peers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Fits cells by k-means. The shards take the cells in turn: each gathers a sample of its cells' embeddings from all,
 * and sends back the centroids, by which every shard then assigns its own nodes.
 */
final class Fitter {
    private static final int SAMPLE_PER_ROW = 32;
    private static final int MIN_SAMPLE = 2048;
    private static final int COLD_ROUNDS = 8;
    private static final int WARM_ROUNDS = 3;

    private final Peers peers;
    private final Embedder embedder;
    private final List<Cells> cells;
    private final List<Placer> placers;
    private final long seed;

    Fitter(Peers peers, Embedder embedder, List<Cells> cells, List<Placer> placers, long seed) {
        this.peers = peers;
        this.embedder = embedder;
        this.cells = cells;
        this.placers = placers;
        this.seed = seed;
    }

    /** {@code afresh} ignores the present rows; otherwise they are the start, unless the cell has wholly changed. */
    void fit(List<Planner.Job> jobs, boolean afresh) {
        if (jobs.isEmpty()) {
            return;
        }
        List<int[]> members = jobs.stream()
                .map(job -> placers.get(job.cell().type).membersOf(job.cell()))
                .toList();
        List<int[]> kept =
                jobs.stream().map(job -> afresh ? new int[0] : survivors(job)).toList();

        List<List<int[]>> samples =
                jobs.stream().<List<int[]>>map(job -> new ArrayList<>()).toList();
        Mail.join(peers, Parallel.map(jobs.size(), index -> sample(index, jobs.get(index), members.get(index))))
                .deliver((sender, in) -> {
                    List<int[]> parts = samples.get(in.index());
                    int[] words = new int[in.index() * Sketch.WORDS];
                    in.words(words, 0, words.length);
                    parts.add(words);
                });

        float[][][] fitted = new float[jobs.size()][][];
        Mail.join(
                        peers,
                        Parallel.map(
                                jobs.size(),
                                index -> cluster(index, jobs.get(index), kept.get(index), samples.get(index))))
                .deliver((sender, in) -> {
                    int index = in.index();
                    fitted[index] = new float[in.index()][];
                    Arrays.setAll(fitted[index], row -> in.floats());
                });
        for (int index = 0; index < jobs.size(); index++) {
            Cell cell = jobs.get(index).cell();
            int[] keptRows =
                    Arrays.stream(kept.get(index)).map(at -> cell.rows[at]).toArray();
            float[][] centroids = Arrays.copyOfRange(fitted[index], 1, fitted[index].length);
            cells.get(cell.type)
                    .refit(
                            cell,
                            keptRows,
                            centroids,
                            fitted[index][0],
                            jobs.get(index).rows());
        }

        List<int[]> rows = Parallel.map(
                jobs.size(),
                index -> placerOf(jobs.get(index)).nearestIn(jobs.get(index).cell(), members.get(index)));
        for (int index = 0; index < jobs.size(); index++) {
            placerOf(jobs.get(index)).assign(members.get(index), rows.get(index));
        }
    }

    private Placer placerOf(Planner.Job job) {
        return placers.get(job.cell().type);
    }

    /** The positions in the cell of the rows that carry on: the largest ones. */
    private int[] survivors(Planner.Job job) {
        Cell cell = job.cell();
        Cells ofType = cells.get(cell.type);
        if (cell.staleness >= cell.size || 2 * cell.rows.length < job.rows()) {
            return new int[0];
        }
        return IntStream.range(0, cell.rows.length)
                .filter(at -> ofType.sizeOf(cell.rows[at]) > 0)
                .boxed()
                .sorted(Comparator.comparingInt(at -> -ofType.sizeOf(cell.rows[at])))
                .limit(job.rows())
                .mapToInt(at -> at)
                .toArray();
    }

    private Mail sample(int index, Planner.Job job, int[] members) {
        double share = Math.min(1, Math.max(MIN_SAMPLE, (double) SAMPLE_PER_ROW * job.rows()) / job.cell().size);
        int count = (int) Math.ceil(share * members.length);
        int[] words = embedder.embeddings(job.cell().type).words();
        Mail mail = new Mail(peers);
        ByteWriter out = mail.to(index % peers.count()).unsigned(index).unsigned(count);
        int[] picked = new int[count * Sketch.WORDS];
 for (int at = 0; at < count; at++) {
 int slot = members[(int) ((long) at * members.length / count)];
 System.arraycopy(words, slot * Sketch.WORDS, picked, at * Sketch.WORDS, Sketch.WORDS);
 }
 out.words(picked, 0, picked.length);
        return mail;
    }

    /** Sends the cell's centre, and then its centroids. */
    private Mail cluster(int index, Planner.Job job, int[] kept, List<int[]> sample) {
        Mail mail = new Mail(peers);
        if (index % peers.count() == peers.self()) {
            Cell cell = job.cell();
            float[][] points = unpack(sample);
            float[][] start = Arrays.stream(kept)
                    .mapToObj(at -> cell.centroids.points()[at])
                    .toArray(float[][]::new);
            long cellSeed = Seeds.mix(Seeds.mix(seed + cell.type, cell.id), cell.size);
            float[][] centroids =
                    KMeans.fit(points, start, job.rows(), kept.length == 0 ? COLD_ROUNDS : WARM_ROUNDS, cellSeed);
            ByteWriter out =
                    mail.toAll().unsigned(index).unsigned(1L + centroids.length).floats(KMeans.mean(points));
            Arrays.stream(centroids).forEach(out::floats);
        }
        return mail;
    }

    private static float[][] unpack(List<int[]> sample) {
        List<float[]> points = new ArrayList<>();
        for (int[] words : sample) {
            int[] rows = IntStream.range(0, words.length / Sketch.WORDS).toArray();
for (int row : rows) {
                float[] point = new float[Sketch.WIDTH];
                Sketch.unpack(words, rows, row, point);
                points.add(point);
            }
        }
        return points.toArray(new float[0][]);
    }
}
