package dev.dewpoint.snapshot;

import dev.dewpoint.base.graph.Packed;

/**
 * One row of a snapshot. A size of 0 says that it no longer exists.
 *
 * @param id stable from one snapshot to the next; a file numbers its rows in the order of these
 * @param means {@link Packed}, as are {@code deviations} and {@code classShares}
 */
public record Row(int id, int size, boolean trains, float[] means, float[] deviations, float[] classShares) {}
