package dev.dewpoint.snapshot;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Tree;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A position in some topics: for each partition, the offset after the last record. One that is not named is at 0. */
public record Offsets(SortedMap<Partition, Long> next) {
    public static final Offsets NONE = new Offsets(Collections.emptySortedMap());

    public record Partition(String topic, int number) implements Comparable<Partition> {
        public static Partition read(ByteReader in) {
            return new Partition(in.text(), in.index());
        }

        public ByteWriter write(ByteWriter out) {
            return out.text(topic).unsigned(number);
        }

        @Override
        public int compareTo(Partition other) {
            return topic.equals(other.topic) ? Integer.compare(number, other.number) : topic.compareTo(other.topic);
        }

        @Override
        public String toString() {
            return "partition " + number + " of " + topic;
        }
    }

    public long of(Partition partition) {
        return next.getOrDefault(partition, 0L);
    }

    public long sum() {
        return next.values().stream().mapToLong(Long::longValue).sum();
    }

    /** How many of these offsets lie beyond {@code other}. */
    public long beyond(Offsets other) {
        return next.entrySet().stream()
                .mapToLong(entry -> Math.max(0, entry.getValue() - other.of(entry.getKey())))
                .sum();
    }

    public boolean covers(Offsets other) {
        return other.beyond(this) == 0;
    }

    /** The further of the two in each partition. */
    public Offsets max(Offsets other) {
        SortedMap<Partition, Long> both = new TreeMap<>(next);
        other.next.forEach((partition, offset) -> both.merge(partition, offset, Math::max));
        return new Offsets(both);
    }

    public Offsets zeroed() {
        SortedMap<Partition, Long> zeros = new TreeMap<>(next);
        zeros.replaceAll((partition, offset) -> 0L);
        return new Offsets(zeros);
    }

    /** By topic, and then by partition. */
    public Map<String, Map<String, Long>> toMap() {
        Map<String, Map<String, Long>> map = new LinkedHashMap<>();
        next.forEach((partition, offset) -> map.computeIfAbsent(partition.topic(), topic -> new LinkedHashMap<>())
                .put(Integer.toString(partition.number()), offset));
        return map;
    }

    public static Offsets read(Tree tree) {
        SortedMap<Partition, Long> next = new TreeMap<>();
        tree.children()
                .forEach((topic, partitions) -> partitions
                        .children()
                        .forEach((number, offset) -> next.put(
                                new Partition(topic, (int) new Tree(topic, number).whole(0, Integer.MAX_VALUE)),
                                offset.count())));
        return new Offsets(next);
    }

    public ByteWriter write(ByteWriter out) {
        out.unsigned(next.size());
        next.forEach((partition, offset) -> partition.write(out).unsigned(offset));
        return out;
    }

    public static Offsets read(ByteReader in) {
        SortedMap<Partition, Long> next = new TreeMap<>();
        for (int left = in.index(); left > 0; left--) {
            next.put(Partition.read(in), in.unsigned());
        }
        return new Offsets(next);
    }
}
