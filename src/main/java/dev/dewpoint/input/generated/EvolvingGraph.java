package dev.dewpoint.input.generated;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A seeded citation graph that grows, loses nodes and drifts. Every node has a field, which shows faintly in its
 * features and strongly in whom it links to, so a paper's field can be learnt, and best from its neighbours.
 */
public final class EvolvingGraph {
    private static final int PAPER = 0;
    private static final int AUTHOR = 1;
    private static final int TOPIC = 2;
    private static final int FIELDS = 8;
    private static final int EDGES_PER_RELATION = 9;
    private static final double SAME_FIELD = 0.7;
    private static final double SIGNAL = 0.25;

    private final Schema schema;
    private final SplittableRandom random;
    private final int width;
    private final Consumer<Event> sink;
    private final double[][] centres;
    private final int[] classOfField = IntStream.range(0, FIELDS).toArray();

    /** Per type, how many ids have been given out. A node's field is its id modulo {@link #FIELDS}. */
    private final int[] counts = {0, 0, FIELDS};

    private final List<LongArrayList> edges = List.of(new LongArrayList(), new LongArrayList(), new LongArrayList());

    public EvolvingGraph(long seed, int width, Consumer<Event> sink) {
        this.width = width;
        this.sink = sink;
        schema = schema(width);
        random = new SplittableRandom(seed);
        centres = new double[FIELDS][width];
        for (double[] centre : centres) {
            Arrays.setAll(centre, column -> random.nextGaussian());
        }
    }

    public static Schema schema(int width) {
        return new Schema(
                List.of(
                        new Schema.NodeType("paper", width, false),
                        new Schema.NodeType("author", width, false),
                        new Schema.NodeType("topic", 0, true)),
                List.of(
                        new Schema.Relation("writes", AUTHOR, PAPER, true),
                        new Schema.Relation("cites", PAPER, PAPER, true),
                        new Schema.Relation("about", PAPER, TOPIC, true)),
                PAPER,
                List.of("algebra", "biology", "chemistry", "databases", "economics", "forestry", "geology", "history"),
                false);
    }

    /** Adds papers, half as many authors again, and 27 edges a paper. */
    public void grow(int papers) {
        for (int added = 0; added < papers; added++) {
            int paper = counts[PAPER]++;
            upsert(PAPER, paper);
            label(paper);
            while (counts[AUTHOR] < counts[PAPER] * 3L / 2) {
                upsert(AUTHOR, counts[AUTHOR]++);
            }
            counts[TOPIC] = FIELDS + counts[PAPER] / 16;
        }
        for (long edge = 0; edge < (long) papers * EDGES_PER_RELATION * edges.size(); edge++) {
            addEdge((int) (edge % edges.size()));
        }
    }

    /** Emits {@code events} changes at about constant size: nine in ten to edges, and the rest to nodes and labels. */
    public void churn(int events) {
        for (int event = 0; event < events; event++) {
            double pick = random.nextDouble();
            int relation = random.nextInt(edges.size());
            int type = random.nextBoolean() ? PAPER : AUTHOR;
            if (pick < 0.45) {
                addEdge(relation);
            } else if (pick < 0.9) {
                removeEdge(relation);
            } else if (pick < 0.96) {
                upsert(type, random.nextInt(counts[type]));
            } else if (pick < 0.97) {
                sink.accept(new Event.Node(type, Integer.toString(random.nextInt(counts[type])), Packed.EMPTY, true));
            } else {
                label(random.nextInt(counts[PAPER]));
            }
        }
    }

    /** Moves what the features of each field look like; a share of 1 forgets the past. Nodes follow as they change. */
    public void drift(double share) {
        for (double[] centre : centres) {
            Arrays.setAll(
                    centre, column -> Math.sqrt(1 - share) * centre[column] + Math.sqrt(share) * random.nextGaussian());
        }
    }

    /** Two fields trade their classes, and their papers are labelled anew. */
    public void tradeClasses() {
        int one = random.nextInt(FIELDS);
        int other = (one + 1 + random.nextInt(FIELDS - 1)) % FIELDS;
        IntArrays.swap(classOfField, one, other);
        IntStream.range(0, counts[PAPER])
                .filter(paper -> paper % FIELDS == one || paper % FIELDS == other)
                .forEach(this::label);
    }

    private void upsert(int type, int id) {
        float[] features = new float[width];
        for (int column = 0; column < width; column++) {
            features[column] =
                    Math.round(1000 * (SIGNAL * centres[id % FIELDS][column] + random.nextGaussian())) / 1000f;
        }
        sink.accept(new Event.Node(type, Integer.toString(id), Packed.of(features, 0, width), false));
    }

    private void label(int paper) {
        double pick = random.nextDouble();
        Split split = pick < 0.8 ? Split.TRAIN : pick < 0.9 ? Split.VAL : Split.TEST;
        sink.accept(new Event.Label(Integer.toString(paper), new int[] {classOfField[paper % FIELDS]}, split, false));
    }

    private void addEdge(int relation) {
        int src = random.nextInt(counts[schema.relations().get(relation).from()]);
        int candidates = counts[schema.relations().get(relation).to()];
        // The square gives the earliest nodes many edges, as in real graphs.
        int dst = (int) (candidates * Math.pow(random.nextDouble(), 2));
        if (random.nextDouble() < SAME_FIELD) {
            dst = Math.min(candidates - 1, dst - dst % FIELDS + src % FIELDS);
        }
        edges.get(relation).add((long) src << 32 | dst);
        emit(relation, src, dst, false);
    }

    private void removeEdge(int relation) {
        LongArrayList list = edges.get(relation);
        long pair = list.set(random.nextInt(list.size()), list.topLong());
        list.popLong();
        emit(relation, (int) (pair >> 32), (int) pair, true);
    }

    private void emit(int relation, int src, int dst, boolean delete) {
        sink.accept(new Event.Edge(relation, Integer.toString(src), Integer.toString(dst), "", delete));
    }
}
