package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.config.Config;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Reading;
import dev.dewpoint.snapshot.SnapshotFile;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Real nodes with their sampled neighbourhoods, ready to be written as a graph file. It holds on to no shard. */
public final class Sample implements AutoCloseable {
    /** A reader that leaves a shard alone for this long is taken to have vanished. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final TensorWriter tensors = new TensorWriter();
    private final Map<String, String> metadata;
    private final Description description;
    private final Edition edition;

    /** What a sample may take. */
    public interface Allowance {
        long maxBytes();

        /** Is told about what it will take, before its features are fetched, and may refuse. */
        void claim(long bytes);
    }

    public Sample(Config config, String lineage, List<ShardPort> shards, SampleRequest request, Allowance allowance) {
        Schema schema = config.schema();
        List<GraphReader.Labelled> seeds = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        Neighbourhood around;
        List<long[]> homes;
        try (GraphReader reader = new GraphReader(schema, shards, PATIENCE)) {
            edition = reader.edition();
            if (request.split() == null) {
                long[] found = reader.find(request.ids());
                for (int at = 0; at < found.length; at++) {
                    if (found[at] < 0) {
                        missing.add(request.ids().get(at));
                    } else {
                        seeds.add(new GraphReader.Labelled(found[at], new int[0]));
                    }
                }
            } else {
                seeds.addAll(SeedDraw.from(reader, request.split(), request));
            }
            around = new Neighbourhood(
                    schema, seeds.stream().mapToLong(GraphReader.Labelled::home).toArray());
            around.grow(reader, request.fanout(), request.seed(), allowance.maxBytes());
            allowance.claim(around.bytes());
            homes = around.arrange();
            description = reader.describe(homes);
        }
        Map<String, Long> nodes = new LinkedHashMap<>();
        for (int type = 0; type < homes.size(); type++) {
            addNodes(schema.type(type), type, homes.get(type).length);
            nodes.put(schema.type(type).name(), (long) homes.get(type).length);
        }
        addLabels(config, seeds, request.split(), homes.get(schema.target()).length);
        for (int direction = 0; direction < schema.publishedDirections().size(); direction++) {
            addEdges(
                    schema.path(schema.publishedDirections().get(direction)),
                    around.sources(direction),
                    around.destinations(direction));
        }
        Reading reading = new Reading(edition.offsets(), 0, edition.watermarks(), List.of());
        Map<String, Object> about = SnapshotFile.metadata(
                new Header(Version.CURRENT, config.settings(), lineage, edition.epoch(), reading, nodes));
        about.remove("rejected");
        about.putAll(Map.of("seeds", seeds.size(), "missing", missing));
        metadata = Map.of(SnapshotFile.METADATA_KEY, Tree.toJson(about));
    }

    public Edition edition() {
        return edition;
    }

    public long bytes() {
        return tensors.size(metadata);
    }

    public void writeTo(WritableByteChannel channel) {
        tensors.write(metadata, channel);
    }

    @Override
    public void close() {
        description.close();
    }

    private void addNodes(Schema.NodeType type, int index, int count) {
        ByteBuffer ids = description.ids(index);
        tensors.add(
                        "x/" + type.name(),
                        Dtype.F32,
                        out -> description.features(index).forEach(out::putRaw),
                        count,
                        type.width())
                .add("id/" + type.name(), Dtype.U8, out -> out.putRaw(ids), ids.remaining())
                .addInts("id_length/" + type.name(), description.idLengths(index));
    }

    private void addLabels(Config config, List<GraphReader.Labelled> seeds, @Nullable Split split, int count) {
        Schema schema = config.schema();
        int[] columns = config.classColumns();
        tensors.add(
                "y/" + schema.targetName(),
                Dtype.F32,
                out -> {
                    for (GraphReader.Labelled seed : seeds) {
                        float[] shares = new float[columns.length];
                        Arrays.stream(seed.classes()).forEach(index -> shares[columns[index]] = 1);
                        out.putFloats(shares);
                    }
                    out.putZeros((long) Float.BYTES * columns.length * (count - seeds.size()));
                },
                count,
                columns.length);
        for (Split mask : Split.values()) {
            int set = mask == split ? seeds.size() : 0;
            tensors.add(
                    mask.spelling() + "_mask/" + schema.targetName(),
                    Dtype.BOOL,
                    out -> {
                        IntStream.range(0, set).forEach(seed -> out.putBoolean(true));
                        out.putZeros(count - set);
                    },
                    count);
        }
    }

    /** The weights of the edges into a node sum to 1, as in a snapshot. */
    private void addEdges(String path, IntArrayList sources, IntArrayList destinations) {
        tensors.add(
                "edge_index/" + path,
                Dtype.I64,
                out -> Stream.of(sources, destinations).forEach(ends -> out.putAsLongs(ends.elements(), ends.size())),
                2,
                sources.size());
        float[] weights = new float[sources.size()];
        for (int from = 0, to = 0; from < weights.length; from = to) {
            while (to < weights.length && destinations.getInt(to) == destinations.getInt(from)) {
                to++;
            }
            Arrays.fill(weights, from, to, 1f / (to - from));
        }
        tensors.add("edge_weight/" + path, Dtype.F32, out -> out.putFloats(weights), weights.length);
    }
}
