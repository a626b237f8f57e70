package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.Config;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The nodes and edges that some seeds reach, hop by hop. A node is there once, and is expanded at the hop that finds it. */
final class Neighbourhood {
    /** Two ends and a weight. */
    private static final int EDGE_BYTES = 2 * Long.BYTES + Float.BYTES;

    /** A generous size for an id with its length, and the masks. */
    private static final int ID_BYTES = 32;

    private final Schema schema;
    private final List<Schema.Direction> directions;
    private final int seeds;

    /** Per type, in the order found. */
    private final LongArrayList[] homes;

    private final Long2IntOpenHashMap[] positions;

    /** Per direction, the positions of each edge's ends. The edges into one node stand together. */
    private final IntArrayList[] sources;

    private final IntArrayList[] destinations;

    Neighbourhood(Schema schema, long[] seedHomes) {
        this.schema = schema;
        directions = schema.publishedDirections();
        seeds = seedHomes.length;
        int types = schema.types().size();
        homes = Stream.generate(LongArrayList::new).limit(types).toArray(LongArrayList[]::new);
        positions = Stream.generate(Long2IntOpenHashMap::new).limit(types).toArray(Long2IntOpenHashMap[]::new);
        Arrays.stream(positions).forEach(ofType -> ofType.defaultReturnValue(-1));
        sources = Stream.generate(IntArrayList::new).limit(directions.size()).toArray(IntArrayList[]::new);
        destinations =
                Stream.generate(IntArrayList::new).limit(directions.size()).toArray(IntArrayList[]::new);
        Arrays.stream(seedHomes).forEach(home -> positionOf(schema.target(), home));
    }

    void grow(GraphReader reader, int[] fanout, long seed, long maxBytes) {
        int[] expanded = new int[homes.length];
        int[] from = directions.stream().mapToInt(Schema.Direction::from).toArray();
        int[] to = directions.stream().mapToInt(Schema.Direction::to).toArray();
        for (int hop : fanout) {
            long maxEdges = spare(maxBytes) / EDGE_BYTES;
            int[] first = expanded.clone();
            Arrays.setAll(expanded, type -> homes[type].size());
            List<long[]> frontier = IntStream.range(0, homes.length)
                    .mapToObj(type -> Arrays.copyOfRange(homes[type].elements(), first[type], expanded[type]))
                    .toList();
            reader.expand(frontier, hop, seed, maxEdges, (direction, node, source) -> {
                sources[direction].add(positionOf(from[direction], source));
                destinations[direction].add(first[to[direction]] + node);
            });
        }
        spare(maxBytes);
    }

    /** About what its file takes. */
    long bytes() {
        long bytes = (long) Float.BYTES * schema.classes().size() * homes[schema.target()].size();
        for (int type = 0; type < homes.length; type++) {
            bytes += ((long) Float.BYTES * schema.type(type).width() + ID_BYTES) * homes[type].size();
        }
        return bytes + EDGE_BYTES * Arrays.stream(sources).mapToLong(List::size).sum();
    }

    /** Puts the seeds first and the other nodes shard by shard, and returns their homes per type in that order. */
    List<long[]> arrange() {
        List<long[]> arranged = new ArrayList<>();
        List<int[]> rows = new ArrayList<>();
        for (int type = 0; type < homes.length; type++) {
            long[] found = homes[type].elements();
            int fixed = type == schema.target() ? seeds : 0;
            int[] next = new int[Config.MAX_PARTITIONS + 1];
            next[0] = fixed;
            for (int at = fixed; at < homes[type].size(); at++) {
                next[(int) (found[at] >> 32) + 1]++;
            }
            for (int shard = 1; shard < next.length; shard++) {
                next[shard] += next[shard - 1];
            }
            int[] ofType = new int[homes[type].size()];
            long[] ordered = new long[ofType.length];
            for (int at = 0; at < ofType.length; at++) {
                ofType[at] = at < fixed ? at : next[(int) (found[at] >> 32)]++;
                ordered[ofType[at]] = found[at];
            }
            rows.add(ofType);
            arranged.add(ordered);
        }
        for (int direction = 0; direction < sources.length; direction++) {
            renumber(sources[direction], rows.get(directions.get(direction).from()));
            renumber(destinations[direction], rows.get(directions.get(direction).to()));
        }
        return arranged;
    }

    IntArrayList sources(int direction) {
        return sources[direction];
    }

    IntArrayList destinations(int direction) {
        return destinations[direction];
    }

    private long spare(long maxBytes) {
        if (bytes() > maxBytes) {
            throw new TooLarge(String.format(
                    Locale.ROOT,
                    "the sample would take %,d MiB or more, and the limit is %,d; ask for fewer seeds, or a smaller fanout",
                    bytes() >> 20,
                    maxBytes >> 20));
        }
        return maxBytes - bytes();
    }

    private int positionOf(int type, long home) {
        int known = positions[type].putIfAbsent(home, homes[type].size());
        if (known >= 0) {
            return known;
        }
        homes[type].add(home);
        return homes[type].size() - 1;
    }

    private static void renumber(IntArrayList ends, int[] rows) {
        int[] values = ends.elements();
        for (int at = 0; at < ends.size(); at++) {
            values[at] = rows[values[at]];
        }
    }
}
