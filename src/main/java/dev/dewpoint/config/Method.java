package dev.dewpoint.config;

import dev.dewpoint.base.io.Tree;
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
     * @param budgetOfTraining whether the ratio applies to the training nodes (Eq. 8), or to all target nodes (Eq. 5)
     * @param byClass false only in the ablation, which breaks the promise that no row mixes classes
     */
    record HgcRc(
            int hops,
            boolean spectral,
            double alpha,
            double delta,
            boolean budgetOfTraining,
            boolean byClass,
            Encoding encoder)
            implements Method {
        public static final String NAME = "hgc-rc";
        public static final HgcRc PAPER = new HgcRc(2, true, 10, 0.5, true, true, Encoding.NONE);

        @Override
        public String name() {
            return NAME;
        }

        /** Embeds a node by its own features alone. */
        public HgcRc withoutSemantics() {
            return new HgcRc(0, spectral, alpha, delta, budgetOfTraining, byClass, Encoding.NONE);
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
            return new HgcRc(hops, spectral, alpha, delta, budgetOfTraining, byClass, other);
        }

        public HgcRc withMixedClasses() {
            return new HgcRc(hops, spectral, alpha, delta, budgetOfTraining, false, encoder);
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
                    budgetOfTraining ? "training" : "target",
                    "encoder",
                    encoder.setting());
        }
    }
}
