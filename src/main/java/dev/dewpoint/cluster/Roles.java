package dev.dewpoint.cluster;

import dev.dewpoint.embed.SketchTable;
import dev.dewpoint.graph.Schema;
import dev.dewpoint.shard.NodeTable;

/** Nodes of different roles never share a row. A role is support, or a class of training nodes. */
final class Roles {
    static final int LEFT_OUT = -1;
    static final int SUPPORT = 0;

    private Roles() {}

    static int count(Schema schema, int type) {
        return type != schema.target()
                ? 1
                : schema.multilabel() ? 2 : 1 + schema.classes().size();
    }

    /** With several labels a node, all training nodes have one role, and their embeddings keep label sets apart. */
    static int of(Schema schema, NodeTable nodes, SketchTable embeddings, int slot) {
        if (!nodes.present().get(slot) || !embeddings.isMarked(slot)) {
            return LEFT_OUT;
        }
        int[] classes = nodes.label(slot);
        return classes == null ? SUPPORT : schema.multilabel() ? 1 : 1 + classes[0];
    }
}
