package dev.dewpoint.base.math;

import java.util.Arrays;

/** Shares out whole seats in proportion. A divisor method, so one more seat in all never costs a party one. */
public final class Apportion {
    private Apportion() {}

    /**
     * Gives each party with a positive cap from 1 to its cap. The shares sum to {@code total}, unless the minimums
     * exceed it or the caps fall short of it.
     */
    public static int[] shares(long total, double[] weights, int[] caps) {
        double fits = 0;
        double exceeds = 1;
        for (int party = 0; party < caps.length; party++) {
            exceeds = caps[party] > 0 ? Math.max(exceeds, (caps[party] + 1.0) / weights[party]) : exceeds;
        }
        for (int step = 0; step < 60; step++) {
            double rate = (fits + exceeds) / 2;
            if (sumAtRate(rate, weights, caps) <= total) {
                fits = rate;
            } else {
                exceeds = rate;
            }
        }
        int[] shares = atRate(fits, weights, caps);
        int[] tied = atRate(exceeds, weights, caps);
        long spare = total - sum(shares);
        for (int party = 0; party < shares.length && spare > 0; party++) {
            int extra = (int) Math.min(spare, tied[party] - shares[party]);
            shares[party] += extra;
            spare -= extra;
        }
        return shares;
    }

    /** In proportion to the parties' sizes, which are their caps too. */
    public static int[] bySize(long total, int[] sizes) {
        return shares(total, Arrays.stream(sizes).asDoubleStream().toArray(), sizes);
    }

    public static long sum(int[] values) {
        long sum = 0;
        for (int value : values) {
            sum += value;
        }
        return sum;
    }

    private static int[] atRate(double rate, double[] weights, int[] caps) {
        int[] shares = new int[caps.length];
        for (int party = 0; party < caps.length; party++) {
            shares[party] = share(rate, weights[party], caps[party]);
        }
        return shares;
    }

    private static long sumAtRate(double rate, double[] weights, int[] caps) {
        long sum = 0;
        for (int party = 0; party < caps.length; party++) {
            sum += share(rate, weights[party], caps[party]);
        }
        return sum;
    }

    private static int share(double rate, double weight, int cap) {
        return cap == 0 ? 0 : (int) Math.min(cap, Math.max(1, Math.round(rate * weight)));
    }
}
