package dev.dewpoint.base.io;

import org.jspecify.annotations.Nullable;

/** A run of bytes within an array that is not copied. */
public record Slice(byte[] bytes, int from, int length) {
    public static final Slice EMPTY = new Slice(new byte[0], 0, 0);

    public static @Nullable Slice of(byte @Nullable [] bytes) {
        return bytes == null ? null : new Slice(bytes, 0, bytes.length);
    }
}
