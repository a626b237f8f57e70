package dev.dewpoint.core.cluster;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.KMeans;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.base.math.Sketch;
import dev.dewpoint.core.embed.Embedder;
import dev.dewpoint.core.embed.Embedding;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Fits cells. The shards take the cells in turn: each gathers a sample of its cells' embeddings from all, and sends back
 * the centroids, by which every shard then assigns its own nodes.
 */
final class Fitter {
    /** A cell starts afresh once this much of it has changed since it last did. */
    private static final double WORN_SHARE = 0.5;

    private final Peers peers;
    private final Embedder embedder;
    private final List<Cells> cells;
    private final List<Placer> placers;
    private final long seed;

    /** One job on its way through the steps. */
    private static final class Task {
        final int index;
        final Cell cell;
        final int rows;
        final int[] members;

        /** The positions in the cell of the rows that carry on. */
        final int[] kept;

        /** On the shard that fits it: each shard's part of the sample. */
        final List<int[]> sample = new ArrayList<>();

        /** The positions among {@link #members} of this shard's part, and their clusters if they were told. */
        int[] sampled = {};

        int[] told = {};

        Task(int index, Planner.Job job, int[] members, int[] kept) {
            this.index = index;
            this.cell = job.cell();
            this.rows = job.rows();
            this.members = members;
            this.kept = kept;
        }
    }

    Fitter(Peers peers, Embedder embedder, List<Cells> cells, List<Placer> placers, long seed) {
        this.peers = peers;
        this.embedder = embedder;
        this.cells = cells;
        this.placers = placers;
        this.seed = seed;
    }

    /** {@code afresh} ignores the present rows; otherwise they are the start, unless the cell is worn. */
    void fit(List<Planner.Job> jobs, Clustering clustering, boolean afresh) {
        List<Task> tasks = Parallel.map(jobs.size(), index -> {
            Planner.Job job = jobs.get(index);
            int[] kept = afresh || !clustering.resumes() ? new int[0] : survivors(job);
            return new Task(index, job, placers.get(job.cell().type).membersOf(job.cell()), kept);
        });
        Mail.join(peers, Parallel.map(tasks.size(), index -> sample(tasks.get(index), clustering)))
                .deliver(Phase.FIT, (sender, in) -> {
                    Task task = tasks.get(in.index());
                    int[] words = new int[in.index() * Sketch.WORDS];
                    in.words(words, 0, words.length);
                    task.sample.add(words);
                });
        Mail.join(peers, Parallel.map(tasks.size(), index -> cluster(tasks.get(index), clustering)))
                .deliver(Phase.FIT, (sender, in) -> adopt(tasks.get(in.index()), in));

        List<int[]> rows = Parallel.map(tasks.size(), index -> rowsOf(tasks.get(index)));
        Parallel.each(placers.size(), type -> {
            IntArrayList members = new IntArrayList();
            IntArrayList theirRows = new IntArrayList();
            tasks.stream().filter(task -> task.cell.type == type).forEach(task -> {
                members.addElements(members.size(), task.members);
                theirRows.addElements(theirRows.size(), rows.get(task.index));
            });
            placers.get(type).regroup(members.toIntArray(), theirRows.toIntArray());
        });
    }

    /** The largest rows. */
    private int[] survivors(Planner.Job job) {
        Cell cell = job.cell();
        Cells ofType = cells.get(cell.type);
        if (cell.wear + cell.staleness >= WORN_SHARE * cell.size || 2 * cell.rows.length < job.rows()) {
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

    private Mail sample(Task task, Clustering clustering) {
        int count = (int) Math.ceil(
                Math.min(1, (double) clustering.sampleSize(task.rows) / task.cell.size) * task.members.length);
        int[] slots = new int[count];
        int[] picked = new int[count * Sketch.WORDS];
        task.sampled = new int[count];
        for (int at = 0; at < count; at++) {
            task.sampled[at] = (int) ((long) at * task.members.length / count);
            slots[at] = task.members[task.sampled[at]];
        }
        embedder.embeddings(task.cell.type).gather(slots, 0, count, picked);
        Mail mail = new Mail(peers);
        mail.to(task.index % peers.count()).unsigned(task.index).unsigned(count).words(picked, 0, picked.length);
        return mail;
    }

    private Mail cluster(Task task, Clustering clustering) {
        Mail mail = new Mail(peers);
        if (task.sample.isEmpty()) {
            return mail;
        }
        Cell cell = task.cell;
        List<float[][]> parts = task.sample.stream().map(Fitter::unpack).toList();
        task.sample.clear();
        float[][] points = parts.stream().flatMap(Arrays::stream).toArray(float[][]::new);
        float[][] start = Arrays.stream(task.kept)
                .mapToObj(at -> cell.centroids.points()[at])
                .toArray(float[][]::new);
        Clustering.Fit fit = clustering.fit(
                points,
                start,
                task.rows,
                cell.role == Roles.SUPPORT,
                Seeds.mix(Seeds.mix(seed + cell.type, cell.id), cell.size));

        ByteWriter out =
                mail.toAll().unsigned(task.index).floats(KMeans.mean(points)).unsigned(fit.centroids().length);
        Arrays.stream(fit.centroids()).forEach(out::floats);
        int from = 0;
        for (float[][] part : parts) {
            int to = Math.min(fit.clusters().length, from + part.length);
            out.indices(Arrays.copyOfRange(fit.clusters(), from, to));
            from = to;
        }
        return mail;
    }

    private void adopt(Task task, ByteReader in) {
        float[] centre = in.floats();
        float[][] centroids = new float[in.index()][];
        Arrays.setAll(centroids, row -> in.floats());
        for (int shard = 0; shard < peers.count(); shard++) {
            int[] clusters = in.indices();
            task.told = shard == peers.self() ? clusters : task.told;
        }
        int[] keptRows = Arrays.stream(task.kept).map(at -> task.cell.rows[at]).toArray();
        cells.get(task.cell.type).refit(task.cell, keptRows, centroids, centre, task.rows);
    }

    private int[] rowsOf(Task task) {
        int[] rows = placers.get(task.cell.type).nearestIn(task.cell, task.members);
        for (int at = 0; at < task.told.length; at++) {
            rows[task.sampled[at]] = task.cell.rows[task.told[at]];
        }
        return rows;
    }

    private static float[][] unpack(int[] words) {
        float[][] points = new float[words.length / Sketch.WORDS][Sketch.WIDTH];
        Embedding.unpack(words, points);
        return points;
    }
}
