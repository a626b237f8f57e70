package dev.dewpoint.job;

import dev.dewpoint.base.graph.FeatureRows;
import dev.dewpoint.base.graph.NamedGraph;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.tensor.TensorWriter;
import dev.dewpoint.snapshot.WholeGraphFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a graph in memory puts into a graph file. */
record LoadedContents(NamedGraph named) implements WholeGraphFile.Contents {
    @Override
    public List<String> ids(int type) {
        return named.ids().get(type);
    }

    @Override
    public void putFeatures(int type, TensorWriter.Values out) {
        FeatureRows rows = named.graph().features().get(type);
        int width = named.graph().schema().type(type).width();
        for (int row = 0; row < rows.count(); row++) {
            out.putFloats(Packed.unpack(rows.get(row), width));
        }
    }

    @Override
    public int[][] classes() {
        return named.graph().classes();
    }

    @Override
    public @Nullable Split[] splits() {
        return named.graph().splits();
    }

    @Override
    public long edgeCount(Schema.Direction direction) {
        return named.graph().edges().get(direction.relation()).src().length;
    }

    @Override
    public void putEdges(Schema.Direction direction, TensorWriter.Values out) {
        WholeGraph.Edges edges = named.graph().edges().get(direction.relation());
        out.putAsLongs(edges.src(), edges.src().length);
        out.putAsLongs(edges.dst(), edges.dst().length);
    }
}
