package dev.dewpoint.config;

import dev.dewpoint.base.io.Tree;
import java.util.Locale;
import java.util.Map;

/** A way to condense, with the settings that are its own. The core makes its strategy of this. */
public sealed interface Method {
    String name();

    /** How far embeddings look. */
    int hops();

    /** The keys under {@code condense} that say all this. */
    Map<String, Object> settings();

    /** What gives the training nodes their embeddings. */
    Encoding encoder();

    /** The same with {@code other} in place of its encoder, if it takes one. */
    Method withEncoder(Encoding other);

    /** Whether its graph files give edges their shares as weights, and not 1. */
    boolean weighsEdges();

    /** The paper's method, with those of its settings that this one has. */
    HgcRc asInPaper();

    static Method read(Tree condense) {
        return MethodTree.read(condense);
    }

    /** The default. */
    record Dewpoint() implements Method {
        public static final String NAME = "dewpoint";

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public int hops() {
            // Two for features, and one more for labels.
            return 3;
        }

        @Override
        public Map<String, Object> settings() {
            return Map.of("method", NAME);
        }

        @Override
        public Encoding encoder() {
            return Encoding.NONE;
        }

        @Override
        public Method withEncoder(Encoding other) {
            return this;
        }

        @Override
        public boolean weighsEdges() {
            return true;
        }

        @Override
        public HgcRc asInPaper() {
            return HgcRc.PAPER;
        }
    }

    /**
     * The paper's.
     *
     * @param byClass false only in the ablation, which breaks the promise that no row mixes classes
     */
    record HgcRc(
            int hops,
            boolean spectral,
            double alpha,
            double delta,
            BudgetRule budget,
            boolean byClass,
            Encoding encoder)
            implements Method {
        public static final String NAME = "hgc-rc";
        public static final HgcRc PAPER = new HgcRc(2, true, 10, 0.5, BudgetRule.TRAINING, true, Encoding.NONE);

        /** How the rows are shared out. */
        public enum BudgetRule {
            /** Eq. 8 and 13: the ratio applies to the training nodes, and to each other type. */
            TRAINING,
            /** Eq. 5: it applies to each type, the target type included. */
            TARGET,
            /** As many rows as by Eq. 5, shared out as by the default method, which keeps small types whole. */
            SHARED;

            String spelling() {
                return name().toLowerCase(Locale.ROOT);
            }
        }

        /** With one of the paper's two budgets. */
        public HgcRc(
                int hops,
                boolean spectral,
                double alpha,
                double delta,
                boolean budgetOfTraining,
                boolean byClass,
                Encoding encoder) {
            this(
                    hops,
                    spectral,
                    alpha,
                    delta,
                    budgetOfTraining ? BudgetRule.TRAINING : BudgetRule.TARGET,
                    byClass,
                    encoder);
        }

        @Override
        public String name() {
            return NAME;
        }

        /** Embeds a node by its own features alone. */
        public HgcRc withoutSemantics() {
            return new HgcRc(0, spectral, alpha, delta, budget, byClass, Encoding.NONE);
        }

        @Override
        public boolean weighsEdges() {
            return false;
        }

        @Override
        public HgcRc asInPaper() {
            return this;
        }

        @Override
        public HgcRc withEncoder(Encoding other) {
            return new HgcRc(hops, spectral, alpha, delta, budget, byClass, other);
        }

        public HgcRc withMixedClasses() {
            return new HgcRc(hops, spectral, alpha, delta, budget, false, encoder);
        }

        @Override
        public Map<String, Object> settings() {
            return Map.of(
                    "method",
                    NAME,
                    "hops",
                    hops,
                    "clustering",
                    spectral ? "spectral" : "kmeans",
                    "alpha",
                    alpha,
                    "delta",
                    delta,
                    "budget",
                    budget.spelling(),
                    "encoder",
                    encoder.setting());
        }
    }
}
