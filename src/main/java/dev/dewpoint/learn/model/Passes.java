package dev.dewpoint.learn.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Gives each pass of one training the same number of mini-batches, so that unlike sources compare step for step. */
public final class Passes {
    final Recipe recipe;
    private final Function<SplittableRandom, List<MiniBatch>> source;
    private Iterator<MiniBatch> left = Collections.emptyIterator();
    private long steps;

    /** {@code source} is asked again once its mini-batches are used up. */
    public Passes(Recipe recipe, Function<SplittableRandom, List<MiniBatch>> source) {
        this.recipe = recipe;
        this.source = source;
    }

    /** So far. */
    public long steps() {
        return steps;
    }

    List<MiniBatch> next(SplittableRandom random) {
        List<MiniBatch> pass = new ArrayList<>();
        while (pass.size() < recipe.stepsPerPass) {
            if (!left.hasNext()) {
                left = source.apply(random).iterator();
            }
            pass.add(left.next());
        }
        steps += pass.size();
        return pass;
    }
}
