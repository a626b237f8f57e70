package dev.dewpoint.graph;

/** A valid change to one of the graph's three tables. Types, relations and classes are positions in the schema. */
public sealed interface Event {
    boolean delete();

    /** {@code features} is {@link Packed}, and empty on a delete or where the type has none. */
    record Node(int type, String id, float[] features, boolean delete) implements Event {}

    /** {@code id} tells parallel edges apart, and is empty where the edge has none. */
    record Edge(int relation, String src, String dst, String id, boolean delete) implements Event {}

    /** {@code classes} ascend. */
    record Label(String id, int[] classes, Split split, boolean delete) implements Event {}
}
