package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.exchange.Peers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one {@link Edition} of the whole graph, from all its shards, with one question to each at every step. A node is
 * known by its <em>home</em>: its shard in the upper half of a long, and its slot there. Serves one thread.
 */
public final class GraphReader implements AutoCloseable {
    private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Schema schema;
    private final List<ShardPort> shards;
    private final long lease = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
    private final BitSet entered = new BitSet();
    private final Edition edition;

    public interface EdgeSink {
        /** {@code node} is the destination's position among those of its type that were asked about. */
        void accept(int direction, int node, long source);
    }

    /** The rounds wait until it is closed, or has left a shard alone for {@code patience}. */
    public GraphReader(Schema schema, List<ShardPort> shards, Duration patience) {
        this.schema = schema;
        this.shards = shards;
        try {
            edition = enter(patience.toNanos());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Edition edition() {
        return edition;
    }

    /** The homes of these target nodes, with -1 for one that does not exist. */
    long[] find(List<String> ids) {
        List<ByteWriter> questions = questions(Question.FIND);
        int[] owners =
                ids.stream().mapToInt(id -> Peers.ownerOf(id, shards.size())).toArray();
        IntStream.range(0, owners.length)
                .forEach(at -> questions.get(owners[at]).text(ids.get(at)));
        List<ByteReader> answers = read(questions);
        return Arrays.stream(owners)
                .mapToLong(shard -> {
                    long slot = answers.get(shard).signed();
                    return slot < 0 ? -1 : (long) shard << 32 | slot;
                })
                .toArray();
    }

    /** By class, or else under {@link SplitIndex#ALL}: how many nodes of the split each shard has. */
    SortedMap<Integer, int[]> count(Split split, boolean perClass) {
        List<ByteWriter> questions = questions(Question.COUNT);
        questions.forEach(question -> question.unsigned(split.ordinal()).flag(perClass));
        List<ByteReader> answers = read(questions);
        SortedMap<Integer, int[]> counts = new TreeMap<>();
        for (int shard = 0; shard < shards.size(); shard++) {
            for (ByteReader in = answers.get(shard); in.hasMore(); ) {
                counts.computeIfAbsent((int) in.signed(), unused -> new int[shards.size()])[shard] = in.index();
            }
        }
        return counts;
    }

    /** Per shard, how many nodes of the split have a key below {@code key}, among those that {@code seed} gives them. */
    int[] countBefore(Split split, long seed, long key) {
        List<ByteWriter> questions = questions(Question.COUNT_BEFORE);
        questions.forEach(
                question -> question.unsigned(split.ordinal()).signed(seed).signed(key));
        return read(questions).stream().mapToInt(ByteReader::index).toArray();
    }

    /** The node at a rank among those that {@link #count} found of one class on one shard. */
    record Rank(int shard, int ofClass, int rank) {}

    record Labelled(long home, int[] classes) {}

    List<Labelled> pick(Split split, List<Rank> ranks, long seed) {
        List<ByteWriter> questions = questions(Question.PICK);
        questions.forEach(question -> question.unsigned(split.ordinal()).signed(seed));
        ranks.forEach(rank -> questions.get(rank.shard()).signed(rank.ofClass()).unsigned(rank.rank()));
        List<ByteReader> answers = read(questions);
        return ranks.stream()
                .map(rank -> new Labelled(
                        (long) rank.shard() << 32 | answers.get(rank.shard()).index(),
                        answers.get(rank.shard()).indices()))
                .toList();
    }

    /** Gives up to {@code fanout} edges of each published direction into each node, or all for -1. {@code homes} is per type. */
    void expand(List<long[]> homes, int fanout, long seed, long maxEdges, EdgeSink sink) {
        List<ByteWriter> questions = questions(Question.EXPAND);
        questions.forEach(question -> question.signed(fanout).signed(seed).unsigned(maxEdges));
        addSlots(homes, questions);
        List<ByteReader> answers = read(questions);
        List<Schema.Direction> directions = schema.publishedDirections();
        for (int direction = 0; direction < directions.size(); direction++) {
            int[][] found = answers.stream().map(ByteReader::ints).toArray(int[][]::new);
            int[] next = new int[found.length];
            long[] nodes = homes.get(directions.get(direction).to());
            for (int node = 0; node < nodes.length; node++) {
                int shard = (int) (nodes[node] >> 32);
                int[] words = found[shard];
                int at = next[shard];
                for (int left = words[at++]; left > 0; left--, at += 2) {
                    sink.accept(direction, node, (long) words[at] << 32 | words[at + 1]);
                }
                next[shard] = at;
            }
        }
    }

    /** The features and ids of nodes, per type. It is quickest where those of one shard stand together. */
    Description describe(List<long[]> homes) {
        List<ByteWriter> questions = questions(Question.DESCRIBE);
        addSlots(homes, questions);
        return new Description(schema, homes, ask(questions));
    }

    int shardCount() {
        return shards.size();
    }

    /** Each shard's answer to a question whose arguments {@code writer} gives, for that shard. */
    List<ByteReader> read(Question question, ObjIntConsumer<ByteWriter> writer) {
        List<ByteWriter> questions = questions(question);
        IntStream.range(0, shards.size()).forEach(shard -> writer.accept(questions.get(shard), shard));
        return read(questions);
    }

    /** Each shard's answer about those of {@code homes} that it has. */
    List<ByteReader> about(Question question, long[] homes, int... arguments) {
        List<ByteWriter> questions = questions(question);
        questions.forEach(out -> Arrays.stream(arguments).forEach(out::unsigned));
        addSlots(List.of(homes), questions);
        return read(questions);
    }

    @Override
    public void close() {
        for (int shard : Bits.drain(entered)) {
            try {
                shards.get(shard).ask(question(Question.LEAVE).take()).close();
            } catch (Unavailable e) {
                // Its lease runs out by itself.
            }
        }
    }

    /** It waits for one shard at a time and holds no other meanwhile, as the shards in turn wait for each other. */
    private Edition enter(long patienceNanos) {
        long deadline = System.nanoTime() + WAIT_NANOS;
        for (int first = 0; deadline - System.nanoTime() > 0; ) {
            Edition wanted = enter(first, Math.max(0, deadline - System.nanoTime()), patienceNanos);
            int refusing = wanted == null ? first : -1;
            for (int shard = 0; shard < shards.size() && wanted != null && refusing < 0; shard++) {
                Edition found = shard == first ? wanted : enter(shard, 0, patienceNanos);
                if (found != null && found.generation() != wanted.generation()) {
                    throw new Unavailable("the shards are getting back in step after a restart");
                }
                refusing = found != null && found.isSameAs(wanted) ? -1 : shard;
            }
            if (wanted != null && refusing < 0) {
                return wanted;
            }
            close();
            first = refusing;
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        throw new Unavailable("the shards are waiting for each other");
    }

    private @Nullable Edition enter(int shard, long waitNanos, long patienceNanos) {
        ByteWriter question = question(Question.ENTER).unsigned(waitNanos).unsigned(patienceNanos);
        try (Answer answer = shards.get(shard).ask(question.take())) {
            entered.set(shard, answer.size() > 0);
            return answer.size() == 0 ? null : Edition.read(answer.reader(0));
        }
    }

    private void addSlots(List<long[]> homes, List<ByteWriter> questions) {
        for (long[] ofType : homes) {
            List<IntArrayList> byShard =
                    Stream.generate(IntArrayList::new).limit(shards.size()).toList();
            for (long home : ofType) {
                byShard.get((int) (home >> 32)).add((int) home);
            }
            for (int shard = 0; shard < shards.size(); shard++) {
                questions
                        .get(shard)
                        .ints(byShard.get(shard).elements(), byShard.get(shard).size());
            }
        }
    }

    private ByteWriter question(Question question) {
        return new ByteWriter().unsigned(question.ordinal()).unsigned(lease);
    }

    private List<ByteWriter> questions(Question question) {
        return Stream.generate(() -> question(question)).limit(shards.size()).toList();
    }

    private List<Answer> ask(List<ByteWriter> questions) {
        List<Supplier<Answer>> asked = IntStream.range(0, shards.size())
                .mapToObj(
                        shard -> shards.get(shard).askAhead(questions.get(shard).take()))
                .toList();
        return asked.stream().map(Supplier::get).toList();
    }

    private List<ByteReader> read(List<ByteWriter> questions) {
        List<Answer> answers = ask(questions);
        List<ByteReader> readers =
                answers.stream().map(answer -> answer.reader(0)).toList();
        answers.forEach(Answer::close);
        return readers;
    }
}
