package dev.dewpoint.learn.model;

import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Some target nodes, or rows, as the model takes them.
 *
 * @param channels per metapath, their means, row-major
 * @param targets their class shares, row-major
 */
public record MiniBatch(int rows, List<float[]> channels, float[] targets) {
    public static final int MAX_ROWS = 256;

    /** How many mini-batches so many rows make. */
    public static int count(int rows) {
        return (rows + MAX_ROWS - 1) / MAX_ROWS;
    }

    public List<Integer> widths() {
        return channels.stream().map(channel -> channel.length / rows).toList();
    }

    /** Cuts rows into mini-batches; {@code channels} has, per metapath, a dense row for each of {@code targets}. */
    public static List<MiniBatch> of(List<float[][]> channels, float[][] targets) {
        int count = count(targets.length);
        // Dealt out in turn, as rows may come sorted by class.
        return IntStream.range(0, count)
                .mapToObj(miniBatch -> new MiniBatch(
                        (targets.length - miniBatch + count - 1) / count,
                        channels.stream()
                                .map(rows -> deal(rows, miniBatch, count))
                                .toList(),
                        deal(targets, miniBatch, count)))
                .toList();
    }

    private static float[] deal(float[][] rows, int first, int step) {
        FloatBuffer flat =
                FloatBuffer.allocate(Math.multiplyExact((rows.length - first + step - 1) / step, rows[0].length));
        for (int row = first; row < rows.length; row += step) {
            flat.put(rows[row]);
        }
        return flat.array();
    }
}
