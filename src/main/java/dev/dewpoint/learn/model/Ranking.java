package dev.dewpoint.learn.model;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.Map;

/** How well a model's odds set two classes apart, whatever the threshold. */
final class Ranking {
    private final DoubleArrayList ofYes = new DoubleArrayList();
    private final DoubleArrayList ofNo = new DoubleArrayList();

    void add(double oddsOfYes, boolean isYes) {
        (isYes ? ofYes : ofNo).add(oddsOfYes);
    }

    boolean hasBothClasses() {
        return !ofYes.isEmpty() && !ofNo.isEmpty();
    }

    /** From 0 to 1. Nodes with equal odds pass a threshold together, so their order counts for nothing. */
    Map<Measure, Double> measures() {
        boolean yesIsRare = ofYes.size() <= ofNo.size();
        double[] rare = doubts(yesIsRare ? ofYes : ofNo, yesIsRare);
        double[] common = doubts(yesIsRare ? ofNo : ofYes, yesIsRare);
        double pairsInOrder = 0;
        double precisions = 0;
        for (int found = 0, ahead = 0, passed = 0; found < rare.length; ) {
            int first = found;
            while (found < rare.length && Double.compare(rare[found], rare[first]) == 0) {
                found++;
            }
            while (ahead < common.length && Double.compare(common[ahead], rare[first]) < 0) {
                ahead++;
            }
            while (passed < common.length && Double.compare(common[passed], rare[first]) <= 0) {
                passed++;
            }
            pairsInOrder += (found - first) * (common.length - (ahead + passed) / 2.0);
            precisions += (double) (found - first) * found / (found + passed);
        }
        return Map.of(
                Measure.AUROC, pairsInOrder / rare.length / common.length,
                Measure.AVERAGE_PRECISION, precisions / rare.length);
    }

    /** Of the AUROC of a random order (Mann and Whitney). */
    double standardErrorOfChance() {
        return Math.sqrt((ofYes.size() + ofNo.size() + 1.0) / 12 / ofYes.size() / ofNo.size());
    }

    /** The odds against the rare class, ascending. */
    private static double[] doubts(DoubleArrayList oddsOfYes, boolean yesIsRare) {
        return oddsOfYes
                .doubleStream()
                .map(odds -> yesIsRare ? -odds : odds)
                .sorted()
                .toArray();
    }
}
