package dev.dewpoint.base.math;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SpectralTest {
    @Test
    void separatesRingsThatKMeansCannot() {
        float[][] points = new float[120][];
        for (int at = 0; at < points.length; at++) {
            double radius = at < 60 ? 1 : 3;
            points[at] = new float[] {
                (float) (radius * Math.cos(at * Math.PI / 30)), (float) (radius * Math.sin(at * Math.PI / 30))
            };
        }
        int[] clusters = Spectral.cluster(points, 2, 0);
        assertThat(Arrays.copyOfRange(clusters, 0, 60)).containsOnly(clusters[0]);
        assertThat(Arrays.copyOfRange(clusters, 60, 120)).containsOnly(1 - clusters[0]);
    }
}
