package dev.dewpoint.core.cluster;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.core.state.Nodes;
import dev.dewpoint.core.state.Sketches;

/**
 * Nodes of different roles never share a row. A role is support, or a class of training nodes.
 *
 * @param byClass whether the classes are kept apart. With several labels a node, all training nodes have one role anyway,
 *     and their embeddings keep label sets apart
 * @param keepsOtherTargets whether target nodes that do not train have rows
 */
public record Roles(Schema schema, boolean byClass, boolean keepsOtherTargets) {
    static final int LEFT_OUT = -1;
    static final int SUPPORT = 0;

    int count(int type) {
        return type != schema.target()
                ? 1
                : hasRolePerClass() ? 1 + schema.classes().size() : 2;
    }

    int of(int type, Nodes nodes, Sketches embeddings, int slot) {
        if (!nodes.isPresent(slot) || !embeddings.isMarked(slot)) {
            return LEFT_OUT;
        }
        int[] classes = nodes.label(slot);
        if (classes == null) {
            return type != schema.target() || keepsOtherTargets ? SUPPORT : LEFT_OUT;
        }
        return hasRolePerClass() ? 1 + classes[0] : 1;
    }

    private boolean hasRolePerClass() {
        return byClass && !schema.multilabel();
    }
}
