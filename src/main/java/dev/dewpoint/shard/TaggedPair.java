package dev.dewpoint.shard;

import it.unimi.dsi.fastutil.HashCommon;

/** An edge: the slots of its two ends, and a tag that stands for its id. */
record TaggedPair(long pair, long tag) {
    @Override
    public int hashCode() {
        // The two halves of a pair would otherwise cancel out.
        return Long.hashCode(HashCommon.mix(pair) ^ tag);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TaggedPair that && pair == that.pair && tag == that.tag;
    }
}
