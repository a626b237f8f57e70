package dev.dewpoint.core.epoch;

import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.snapshot.Offsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The work of one shard in one generation, in step with all the others:
 *
 * <ol>
 *   <li>Return to the last checkpoint that every shard has.
 *   <li>Run one or more rounds, each up to offsets that shard 0 chooses.
 *   <li>Publish the epoch with {@link EpochPublisher}, drop what its checkpoint made obsolete, and go on at 2.
 * </ol>
 */
final class EpochLoop {
    private final Setup setup;
    private final Link link;
    private Condenser condenser;
    private final Inputs inputs;
    private final Pacer pacer;

    EpochLoop(Setup setup, Link link) {
        this.setup = setup;
        this.link = link;
        condenser = new Condenser(
                setup.config(),
                link,
                rejection -> link.request(0, ports -> RejectionReport.publishOnce(rejection, ports)));
        inputs = new Inputs(link);
        pacer = new Pacer(link, setup.config().publish().interval(), setup.inputAtStart());
    }

    /** Ends only by throwing. */
    void run() {
        long latest = Checkpoints.latest(link);
        long settings =
                IdentityCode.tag(Version.CURRENT + Tree.toJson(setup.config().settings()));
        List<long[]> shards = Mail.gather(link, latest, settings);
        pauseUnless(shards.stream().allMatch(shard -> shard[1] == settings)
                && isCurrent(link.awaitInput(input -> true, 0)));
        long epoch = shards.stream().mapToLong(shard -> shard[0]).min().orElseThrow();
        if (latest - epoch > 1) {
            throw new Refusal("a shard has lost its state; stop every instance and run dewpoint reset to rebuild it");
        }
        Map<String, Durable> ofInputs = new LinkedHashMap<>();
        inputs.addDurables(ofInputs);
        Checkpoints checkpoints = condenser.restore(link, epoch, ofInputs);
        link.loaded();
        EpochPublisher publisher = new EpochPublisher(setup, link, condenser, inputs, checkpoints);
        Timings.ended("restore");
        while (true) {
            for (Cut cut = agree(pacer::firstCut); cut != null; cut = agree(pacer::nextCut)) {
                round(cut);
            }
            if (condenser.hasShrunk()) {
                condenser = condenser.compacted(checkpoints);
                condenser.round(Progress.NONE);
                publisher = new EpochPublisher(setup, link, condenser, inputs, checkpoints);
            }
            publisher.publish(++epoch);
            pacer.published();
            checkpoints.dropPrevious();
            inputs.dropApplied();
        }
    }

    private @Nullable Cut agree(BiFunction<Offsets, Long, @Nullable Cut> decision) {
        Cut cut =
                link.self() == 0 ? decision.apply(inputs.merger().offsets(), condenser.weight() * link.count()) : null;
        Mail mail = new Mail(link);
        if (cut != null) {
            cut.write(mail.toAll());
        }
        List<Cut> agreed = new ArrayList<>();
        mail.deliver((sender, in) -> agreed.add(Cut.read(in)));
        return agreed.isEmpty() ? null : agreed.get(0);
    }

    private void round(Cut cut) {
        pauseUnless(isCurrent(link.awaitInput(input -> input.offsets().covers(cut.available()), Long.MAX_VALUE)));
        Timings.ended("idle");
        condenser.apply(inputs.merger(), cut);
        Timings.ended("apply");
        condenser.round(Progress.NONE);
    }

    private boolean isCurrent(Spool.Stock input) {
        return input.revision() <= setup.config().revision();
    }

    /** During a rolling restart, until the generation that the last instance opens. Input is spooled meanwhile. */
    private void pauseUnless(boolean agreed) {
        if (!agreed) {
            LoggerFactory.getLogger(EpochLoop.class)
                    .warn("Shard {} waits, as the instances differ in their config or version", link.self());
            link.awaitInput(input -> false, Long.MAX_VALUE);
        }
    }
}
