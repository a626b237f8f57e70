package dev.dewpoint.base.math;

/** Factors a positive definite matrix into a lower triangle times its transpose. */
public final class Cholesky {
    /** Keeps rounding from ending in the root of a negative number. */
    private static final double LEAST_PIVOT = 1e-9;

    private Cholesky() {}

    /** Reads only the lower triangle. */
    public static double[][] factor(double[][] matrix) {
        double[][] lower = new double[matrix.length][matrix.length];
        for (int line = 0; line < matrix.length; line++) {
            for (int column = 0; column <= line; column++) {
                double rest = matrix[line][column];
                for (int at = 0; at < column; at++) {
                    rest -= lower[line][at] * lower[column][at];
                }
                lower[line][column] =
                        column == line ? Math.sqrt(Math.max(LEAST_PIVOT, rest)) : rest / lower[column][column];
            }
        }
        return lower;
    }
}
