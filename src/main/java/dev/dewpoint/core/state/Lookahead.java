package dev.dewpoint.core.state;

/** Fetches the places of ids that are about to be looked up. Java has no prefetch, but in a tight loop the misses overlap. */
public final class Lookahead {
    private static final int SIZE = 256;

    private final Ids[] owners = new Ids[SIZE];
    private final int[] homes = new int[SIZE];
    private int count;

    public void add(NodeStore nodes, String id) {
        if (count < SIZE) {
            owners[count] = nodes.ids();
            homes[count++] = nodes.ids().homeOf(id);
        }
    }

    public void fetch() {
        for (int at = 0; at < count; at++) {
            homes[at] = owners[at].touch(homes[at]);
        }
        count = 0;
    }
}
