package dev.dewpoint.core.sample;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The features and ids of some nodes per type, in the order asked. The features stay in the shards' answers. */
final class Description implements AutoCloseable {
    private final List<Answer> answers;
    private final List<List<ByteBuffer>> features = new ArrayList<>();
    private final List<byte[]> ids = new ArrayList<>();
    private final List<int[]> idLengths = new ArrayList<>();

    Description(Schema schema, List<long[]> homes, List<Answer> answers) {
        this.answers = answers;
        long[] next = new long[answers.size()];
        for (int type = 0; type < homes.size(); type++) {
            long[] nodes = homes.get(type);
            List<ByteBuffer> slices = new ArrayList<>();
            for (int from = 0, to; from < nodes.length; from = to) {
                int shard = (int) (nodes[from] >> 32);
                to = from + 1;
                while (to < nodes.length && nodes[to] >> 32 == shard) {
                    to++;
                }
                long bytes =
                        (long) (to - from) * Float.BYTES * schema.type(type).width();
                slices.addAll(answers.get(shard).slice(next[shard], bytes));
                next[shard] += bytes;
            }
            features.add(slices);
        }
        ByteReader[] readers = new ByteReader[answers.size()];
        Arrays.setAll(readers, shard -> answers.get(shard).reader(next[shard]));
        for (long[] nodes : homes) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream(8 * nodes.length);
            int[] lengths = new int[nodes.length];
            for (int at = 0; at < nodes.length; at++) {
                byte[] id = readers[(int) (nodes[at] >> 32)].bytes();
                bytes.writeBytes(id);
                lengths[at] = id.length;
            }
            ids.add(bytes.toByteArray());
            idLengths.add(lengths);
        }
    }

    /** Dense and little-endian, one node after another. */
    List<ByteBuffer> features(int type) {
        return features.get(type);
    }

    /** In UTF-8, one after another. */
    ByteBuffer ids(int type) {
        return ByteBuffer.wrap(ids.get(type));
    }

    int[] idLengths(int type) {
        return idLengths.get(type);
    }

    @Override
    public void close() {
        answers.forEach(Answer::close);
    }
}
