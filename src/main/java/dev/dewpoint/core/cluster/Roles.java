package dev.dewpoint.core.cluster;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.Method;
import dev.dewpoint.core.state.NodeStore;
import dev.dewpoint.core.state.Sketches;

/** Nodes of different roles never share a row. A role is support, or a class of training nodes. */
record Roles(Schema schema, Method method) {
    static final int LEFT_OUT = -1;
    static final int SUPPORT = 0;

    int count(int type) {
        return type != schema.target() ? 1 : byClass() ? 1 + schema.classes().size() : 2;
    }

    int of(int type, NodeStore nodes, Sketches embeddings, int slot) {
        if (!nodes.present().get(slot) || !embeddings.isMarked(slot)) {
            return LEFT_OUT;
        }
        int[] classes = nodes.label(slot);
        if (classes == null) {
            return type == schema.target() && method instanceof Method.HgcRc ? LEFT_OUT : SUPPORT;
        }
        return byClass() ? 1 + classes[0] : 1;
    }

    /** With several labels a node, all training nodes have one role, and their embeddings keep label sets apart. */
    private boolean byClass() {
        return !schema.multilabel() && !(method instanceof Method.HgcRc paper && !paper.byClass());
    }
}
