package dev.dewpoint.base.graph;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import java.util.BitSet;

/**
 * PostgreSQL leaves an unchanged large value out of an update. This says where it did, or may have, by the positions of
 * the table's needed columns.
 *
 * @param marked have a placeholder
 * @param nulls are null, which is also what comes for a type that has no placeholder
 * @param large have a value of such a type, and one large enough to be left out of the next update
 */
public record Omissions(BitSet marked, BitSet nulls, BitSet large) {
    public static Omissions none() {
        return new Omissions(new BitSet(), new BitSet(), new BitSet());
    }

    public static Omissions read(ByteReader in) {
        return new Omissions(BitSet.valueOf(in.bytes()), BitSet.valueOf(in.bytes()), BitSet.valueOf(in.bytes()));
    }

    public void write(ByteWriter out) {
        out.bytes(marked.toByteArray()).bytes(nulls.toByteArray()).bytes(large.toByteArray());
    }

    /** The columns that keep their values, where those of {@code wereLarge} were large until now. */
    public BitSet unchanged(BitSet wereLarge) {
        BitSet unchanged = (BitSet) nulls.clone();
        unchanged.and(wereLarge);
        unchanged.or(marked);
        return unchanged;
    }

    /** The columns that are large from now on. */
    public BitSet largeAfter(BitSet wereLarge) {
        BitSet after = unchanged(wereLarge);
        after.and(wereLarge);
        after.or(large);
        return after;
    }
}
