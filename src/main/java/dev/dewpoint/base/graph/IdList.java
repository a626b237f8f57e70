package dev.dewpoint.base.graph;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The ids of one type's nodes in a single text, which takes a fraction of the room of as many strings. */
public final class IdList extends AbstractList<String> {
    private final StringBuilder text = new StringBuilder();
    private final IntArrayList starts = IntArrayList.of(0);

    @Override
    public boolean add(String id) {
        return starts.add(text.append(id).length());
    }

    @Override
    public String get(int index) {
        return text.substring(starts.getInt(index), starts.getInt(index + 1));
    }

    @Override
    public int size() {
        return starts.size() - 1;
    }

    /**
     * For each row of an export, the position here of its id. Shorter ids come first, so that the ids 0 to n come out as
     * those rows, and the order of events does not matter.
     */
    public int[] rowOrder() {
        int[] order = IntStream.range(0, size()).toArray();
        IntArrays.mergeSort(order, this::compare);
        return order;
    }

    public IdList inOrder(int[] positions) {
        IdList ordered = new IdList();
        ordered.text.ensureCapacity(text.length());
        ordered.starts.ensureCapacity(starts.size());
        Arrays.stream(positions).forEach(position -> ordered.add(get(position)));
        return ordered;
    }

    private int compare(int first, int second) {
        int left = starts.getInt(first);
        int right = starts.getInt(second);
        int length = starts.getInt(first + 1) - left;
        int difference = length - (starts.getInt(second + 1) - right);
        for (int at = 0; at < length && difference == 0; at++) {
            difference = text.charAt(left + at) - text.charAt(right + at);
        }
        return difference;
    }
}
