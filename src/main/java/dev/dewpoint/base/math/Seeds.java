package dev.dewpoint.base.math;

import it.unimi.dsi.fastutil.HashCommon;

/** Derives independent random bits from a seed and a purpose, the same on every shard and every run. */
public final class Seeds {
    private Seeds() {}

    public static long mix(long seed, long purpose) {
        return HashCommon.murmurHash3(HashCommon.murmurHash3(seed + 0x9E3779B97F4A7C15L) + purpose);
    }

    public static long mix(long seed, String purpose) {
        return mix(seed, purpose.hashCode());
    }
}
