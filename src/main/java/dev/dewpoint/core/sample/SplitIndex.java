package dev.dewpoint.core.sample;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.math.Bits;
import dev.dewpoint.base.math.Seeds;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.HeldOutLabels;
import dev.dewpoint.core.state.NodeStore;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The nodes of one split that exist on one shard, by rank: among all of them, and among those of each class. */
final class SplitIndex {
    /** Stands for a class where all nodes are meant. */
    static final int ALL = -1;

    /** Stands for a class where all nodes are meant, in the order of their keys. */
    static final int SHUFFLED = -2;

    /** A label may name no class, where nodes have several. Such nodes are balanced as a class of their own. */
    private static final int[] NO_CLASS = {-3};

    /** Keys lie from 0 to below this. */
    static final long KEY_END = 1L << 62;

    /** As many passes over a split may be under way before they slow each other. */
    private static final int ORDERS_KEPT = 8;

    private final Map<Long, Order> orders = new HashMap<>();
    private final NodeStore nodes;
    private final HeldOutLabels heldOut;
    private final Split split;
    private final int[] slots;
    private @Nullable Map<Integer, IntArrayList> byClass;

    /** A key depends on a seed and an id alone, so the order outlasts changes of the graph. */
    private static final class Order {
        final long[] keys;
        final long[] slots;

        Order(NodeStore nodes, int[] members, long seed) {
            slots = Arrays.stream(members).asLongStream().toArray();
            keys = Arrays.stream(members)
                    .mapToLong(slot -> nodes.id(slot).chars().asLongStream().reduce(seed, Seeds::mix) & (KEY_END - 1))
                    .toArray();
            LongArrays.radixSort(keys, slots);
        }
    }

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

    int countBefore(long seed, long key) {
        int place = Arrays.binarySearch(order(seed).keys, key);
        return place < 0 ? -place - 1 : place;
    }

    int slotAt(int ofClass, int rank, long seed) {
        return switch (ofClass) {
            case ALL -> slots[rank];
            case SHUFFLED -> (int) order(seed).slots[rank];
            default -> requireNonNull(byClass().get(ofClass)).getInt(rank);
        };
    }

    int[] classesOf(int slot) {
        return split == Split.TRAIN
                ? requireNonNull(nodes.label(slot))
                : requireNonNull(heldOut.of(nodes.id(slot))).classes();
    }

    private synchronized Order order(long seed) {
        if (orders.size() == ORDERS_KEPT && !orders.containsKey(seed)) {
            orders.clear();
        }
        return orders.computeIfAbsent(seed, unused -> new Order(nodes, slots, seed));
    }

    private synchronized Map<Integer, IntArrayList> byClass() {
        if (byClass == null) {
            Map<Integer, IntArrayList> lists = new HashMap<>();
            for (int slot : slots) {
                int[] classes = classesOf(slot);
                for (int index : classes.length == 0 ? NO_CLASS : classes) {
                    lists.computeIfAbsent(index, unused -> new IntArrayList()).add(slot);
                }
            }
            byClass = lists;
        }
        return byClass;
    }
}
