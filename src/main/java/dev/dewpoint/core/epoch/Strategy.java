package dev.dewpoint.core.epoch;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Method;
import dev.dewpoint.core.cluster.Budgeting;
import dev.dewpoint.core.cluster.Clustering;
import dev.dewpoint.core.cluster.PaperBudgeting;
import dev.dewpoint.core.cluster.Roles;
import dev.dewpoint.core.cluster.SharedBudgeting;
import dev.dewpoint.core.embed.Layout;
import dev.dewpoint.core.summary.DenseEdges;
import dev.dewpoint.core.summary.EdgeRule;
import dev.dewpoint.core.summary.StrongestEdges;
import org.jspecify.annotations.Nullable;

/** What sets one {@link Method} apart, as the parts that it gives each step of the one pipeline. */
record Strategy(
        Layout layout,
        @Nullable Encoder encoder,
        Roles roles,
        Budgeting budgeting,
        Clustering clustering,
        EdgeRule.Maker edgeRules,
        boolean withMixes) {

    static Strategy of(Config config) {
        Schema schema = config.schema();
        Config.Condense settings = config.condense();
        if (settings.method() instanceof Method.HgcRc paper) {
            return new Strategy(
                    new Layout(schema, settings.seed(), paper.hops(), /* guided= */ false, paper.byClass()),
                    paper.encoder().ready(),
                    new Roles(schema, paper.byClass(), /* keepsOtherTargets= */ false),
                    switch (paper.budget()) {
                        case TRAINING -> new PaperBudgeting(settings, /* ofTraining= */ true);
                        case TARGET -> new PaperBudgeting(settings, /* ofTraining= */ false);
                        case SHARED -> new SharedBudgeting(settings);
                    },
                    paper.spectral() ? new Clustering.SpectralClustering() : Clustering.K_MEANS,
                    new DenseEdges.Maker(paper.alpha(), paper.delta()),
                    /* withMixes= */ false);
        }
        return new Strategy(
                new Layout(schema, settings.seed(), settings.method().hops(), /* guided= */ true, /* byClass= */ true),
                null,
                new Roles(schema, /* byClass= */ true, /* keepsOtherTargets= */ true),
                new SharedBudgeting(settings),
                new Clustering.KMeansClustering(/* byInfluence= */ true),
                new StrongestEdges.Maker(settings.ratio()),
                /* withMixes= */ true);
    }
}
