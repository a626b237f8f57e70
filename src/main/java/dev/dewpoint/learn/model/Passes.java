package dev.dewpoint.learn.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Gives each pass of one training the same number of mini-batches, so that unlike sources compare step for step. */
public final class Passes implements Function<SplittableRandom, List<MiniBatch>> {
    private static final int NODES_PER_STEP = 2048;
    private static final int MAX_STEPS = 4;

    private final int stepsPerPass;
    private final Function<SplittableRandom, List<MiniBatch>> source;
    private Iterator<MiniBatch> left = Collections.emptyIterator();
    private long steps;

    /** {@code trainingNodes} is the whole graph's. {@code source} is asked again once its mini-batches are used up. */
    public Passes(long trainingNodes, Function<SplittableRandom, List<MiniBatch>> source) {
        stepsPerPass = stepsPerPass(trainingNodes);
        this.source = source;
    }

    /** A graph with more training nodes has more to teach. */
    public static int stepsPerPass(long trainingNodes) {
        return (int) Math.min(MAX_STEPS, 1 + trainingNodes / NODES_PER_STEP);
    }

    /** So far. */
    public long steps() {
        return steps;
    }

    @Override
    public List<MiniBatch> apply(SplittableRandom random) {
        List<MiniBatch> pass = new ArrayList<>();
        while (pass.size() < stepsPerPass) {
            if (!left.hasNext()) {
                left = source.apply(random).iterator();
            }
            pass.add(left.next());
        }
        steps += stepsPerPass;
        return pass;
    }
}
