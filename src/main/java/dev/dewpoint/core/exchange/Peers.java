package dev.dewpoint.core.exchange;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;

/** The shards of one graph, as one of them sees them. All run the same steps, and meet at each exchange. */
public interface Peers {
    /** A graph in one shard. */
    Peers ALONE = new Peers() {
        @Override
        public int self() {
            return 0;
        }

        @Override
        public int count() {
            return 1;
        }

        @Override
        public List<Letter> exchange(Phase phase, List<Letter> byReceiver) {
            return byReceiver;
        }
    };

    int self();

    int count();

    /** Sends every shard its letter, waits for all the others to do so, and returns what came, by sender. */
    List<Letter> exchange(Phase phase, List<Letter> byReceiver);

    /** The shard that owns a node. Stored state depends on this function. */
    static int ownerOf(String id, int shards) {
        return shards == 1 ? 0 : Math.floorMod(HashCommon.murmurHash3(id.hashCode()), shards);
    }

    /** The shard that summarises a row. */
    default int ownerOfRow(int row) {
        return row % count();
    }
}
