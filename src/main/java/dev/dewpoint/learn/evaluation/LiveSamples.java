package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.Metapaths;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.SchemaTree;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.base.tensor.Dtype;
import dev.dewpoint.base.tensor.TensorReader;
import dev.dewpoint.core.sample.TooLarge;
import dev.dewpoint.learn.model.MiniBatch;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.SnapshotFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** A running service's samples as mini-batches. Only the seeds' metapath means are kept. */
final class LiveSamples {
    private final ServiceClient service;
    private final List<Integer> fanout;
    private int seedsPerSample = 256;

    /** {@code fanout} is that of every hop. */
    LiveSamples(ServiceClient service, int fanout) {
        this.service = service;
        this.fanout = Collections.nCopies(Metapaths.HOPS, fanout);
    }

    /**
     * Draws about {@code count} seeds, or a small split once. Empty where the split is, and where the service has been
     * reset or given another schema since {@code snapshot}.
     */
    List<MiniBatch> draw(Header snapshot, Split split, int count, long seed) {
        List<MiniBatch> miniBatches = new ArrayList<>();
        for (int drawn = 0; drawn < count; drawn += seedsPerSample) {
            TensorReader sample = fetch(split, Seeds.mix(seed, drawn));
            Tree about = Tree.parseJson(
                    sample.metadata().get(SnapshotFile.METADATA_KEY).text());
            if (!isOfTheSameGraph(about, snapshot)) {
                LoggerFactory.getLogger(LiveSamples.class)
                        .warn("Skipping snapshot {}: the service at --url has other state", snapshot.epoch());
                return List.of();
            }
            int seeds = (int) about.get("seeds").count();
            if (seeds > 0) {
                miniBatches.addAll(read(sample, snapshot.schema(), seeds));
            }
            if (seeds < seedsPerSample) {
                break;
            }
        }
        return miniBatches;
    }

    private TensorReader fetch(Split split, long seed) {
        while (true) {
            try {
                return TensorReader.of(service.post(
                        "/sample",
                        Map.of("split", split.spelling(), "count", seedsPerSample, "fanout", fanout, "seed", seed)));
            } catch (TooLarge e) {
                if (seedsPerSample == 1) {
                    throw new Refusal("--fanout: the neighbourhood of one node is more than the service gives");
                }
                seedsPerSample /= 2;
            }
        }
    }

    private boolean isOfTheSameGraph(Tree about, Header snapshot) {
        String name = about.get("settings").get("name").text();
        if (!name.equals(snapshot.setting("name").text())) {
            throw service.notTheService("serves another graph, " + Refusal.quote(name));
        }
        return about.get("lineage").text().equals(snapshot.lineage())
                && SchemaTree.read(about.get("settings")).equals(snapshot.schema());
    }

    private static List<MiniBatch> read(TensorReader sample, Schema schema, int seeds) {
        List<FeatureRows> features = schema.types().stream()
                .map(type -> rows(sample, "x/" + type.name(), type.width()))
                .toList();
        List<MeanGraph.Means> means = schema.publishedDirections().stream()
                .map(direction -> MeanGraph.Means.read(
                        sample,
                        schema.path(direction),
                        features.get(direction.from()).count(),
                        features.get(direction.to()).count()))
                .toList();
        FeatureRows y =
                rows(sample, "y/" + schema.targetName(), schema.classes().size());
        return new MeanGraph(schema, features, means)
                .miniBatches(
                        IntStream.range(0, seeds).toArray(),
                        IntStream.range(0, seeds).mapToObj(y::get).toArray(float[][]::new));
    }

    private static FeatureRows rows(TensorReader sample, String name, int width) {
        TensorReader.Tensor tensor = sample.get(name, Dtype.F32).shaped(-1, width);
        return new FeatureRows(tensor.side(0), row -> {
            float[] values = new float[width];
            tensor.readFloats((long) row * width, values, width);
            return values;
        });
    }
}
