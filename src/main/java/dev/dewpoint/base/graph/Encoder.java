package dev.dewpoint.base.graph;

import java.util.List;

/** A trained model that turns the {@link Metapaths} of target nodes into embeddings. Safe for several threads. */
public interface Encoder {
    /** {@code channels} has, per metapath, a row for each node. */
    float[][] encode(List<float[][]> channels);
}
