package dev.dewpoint.core.sample;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.HeldOutLabels;
import dev.dewpoint.core.state.NodeStore;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The nodes of one split that exist on one shard, by rank: among all of them, and among those of each class. */
final class SplitIndex {
    /** Stands for a class where all nodes are meant. */
    static final int ALL = -1;

    private final NodeStore nodes;
    private final HeldOutLabels heldOut;
    private final Split split;
    private final int[] slots;
    private @Nullable Map<Integer, IntArrayList> byClass;

    SplitIndex(GraphStore graph, Split split) {
        this.split = split;
        nodes = graph.nodes(graph.schema().target());
        heldOut = graph.heldOut();
        slots = split == Split.TRAIN
                ? Bits.toArray(nodes.training())
                : heldOut.ids(split)
                        .mapToInt(nodes::find)
                        .filter(slot -> slot >= 0 && nodes.isPresent(slot))
                        .toArray();
    }

    /** By class, or under {@link #ALL}. */
    Map<Integer, Integer> counts(boolean perClass) {
        return perClass
                ? byClass().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().size()))
                : Map.of(ALL, slots.length);
    }

    int slotAt(int ofClass, int rank) {
        return ofClass == ALL
                ? slots[rank]
                : requireNonNull(byClass().get(ofClass)).getInt(rank);
    }

    int[] classesOf(int slot) {
        return split == Split.TRAIN
                ? requireNonNull(nodes.label(slot))
                : requireNonNull(heldOut.of(nodes.id(slot))).classes();
    }

    private synchronized Map<Integer, IntArrayList> byClass() {
        if (byClass == null) {
            Map<Integer, IntArrayList> lists = new HashMap<>();
            for (int slot : slots) {
                for (int index : classesOf(slot)) {
                    lists.computeIfAbsent(index, unused -> new IntArrayList()).add(slot);
                }
            }
            byClass = lists;
        }
        return byClass;
    }
}
