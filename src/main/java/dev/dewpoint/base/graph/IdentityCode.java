package dev.dewpoint.base.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The features of a node whose type has none: the bits of SHA-256 of its id, as +1/16 and -1/16. */
public final class IdentityCode {
    public static final int WIDTH = 256;
    public static final String ENCODING = "sha256";

    private IdentityCode() {}

    public static float[] of(String id) {
        byte[] digest = digest(id);
        float[] code = new float[WIDTH];
        for (int bit = 0; bit < WIDTH; bit++) {
            code[bit] = ((digest[bit >> 3] >> (7 - (bit & 7))) & 1) / 8f - 1 / 16f;
        }
        return code;
    }

    /** 64 of the same bits, never 0. They stand for an edge's id among the edges of one pair of nodes. */
    public static long tag(String id) {
        long tag = ByteBuffer.wrap(digest(id)).getLong();
        return tag == 0 ? 1 : tag;
    }

    private static byte[] digest(String id) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(id.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
