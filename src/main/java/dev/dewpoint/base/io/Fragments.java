package dev.dewpoint.base.io;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries a value of any size in pieces that fit a broker's default limit. Each piece starts with a byte that is 1 on
 * the last. An instance joins the pieces of one sender.
 */
public final class Fragments {
    private static final int PIECE_BYTES = 500 * 1024;

    private final List<byte[]> pieces = new ArrayList<>();

    public static List<byte[]> split(byte[] whole) {
        List<byte[]> pieces = new ArrayList<>();
        int from = 0;
        do {
            int length = Math.min(PIECE_BYTES, whole.length - from);
            byte[] piece = new byte[1 + length];
            System.arraycopy(whole, from, piece, 1, length);
            from += length;
            piece[0] = (byte) (from == whole.length ? 1 : 0);
            pieces.add(piece);
        } while (from < whole.length);
        return pieces;
    }

    public static boolean isLast(byte[] piece) {
        return piece[0] == 1;
    }

    /** Returns the whole value once {@code piece} completes it. */
    public byte @Nullable [] join(byte[] piece) {
        pieces.add(piece);
        if (!isLast(piece)) {
            return null;
        }
        ByteBuffer whole = ByteBuffer.allocate(
                pieces.stream().mapToInt(part -> part.length - 1).sum());
        pieces.forEach(part -> whole.put(part, 1, part.length - 1));
        pieces.clear();
        return whole.array();
    }
}
