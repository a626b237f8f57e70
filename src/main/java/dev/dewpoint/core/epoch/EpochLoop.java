package dev.dewpoint.core.epoch;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.IdentityCode;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.io.Version;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.intake.Cut;
import dev.dewpoint.core.store.Checkpoints;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The work of one shard, in step with all the others. Each generation goes as follows:
 *
 * <ol>
 *   <li>Agree on the last checkpoint that every shard has. Load it, unless memory holds just that.
 *   <li>Run one or more rounds, each as far as a cut that shard 0 chooses.
 *   <li>Publish the epoch with {@link EpochPublisher}, drop what its checkpoint made obsolete, and go on at 2.
 * </ol>
 */
final class EpochLoop {
    private static final Logger LOG = LoggerFactory.getLogger(EpochLoop.class);
    private static final long BETWEEN_CHECKPOINTS = -1;

    private final Setup setup;
    private final Link link;
    private @Nullable Shard held;

    /** The checkpoint that the shard in memory equals. */
    private long heldEpoch = BETWEEN_CHECKPOINTS;

    /** Whether it has had no round since it was loaded, and so lacks what is not stored. */
    private boolean bare = true;

    EpochLoop(Setup setup, Link link) {
        this.setup = setup;
        this.link = link;
    }

    /** Ends only by throwing. */
    void run() {
        try {
            while (true) {
                try {
                    link.joinGeneration();
                    runGeneration();
                } catch (Link.Superseded e) {
                    // A shard has started, so there is a new generation.
                    if (heldEpoch == BETWEEN_CHECKPOINTS) {
                        drop();
                    }
                }
            }
        } finally {
            drop();
        }
    }

    private void runGeneration() {
        Shard shard = resume();
        Pacer pacer = new Pacer(link, setup);
        EpochPublisher publisher = new EpochPublisher(setup, link, shard);
        long weight = shard.intake().graph().weight() * link.count();
        for (long epoch = heldEpoch + 1; ; epoch++) {
            Round rounds = round(
                    shard,
                    epoch,
                    requireNonNull(agree(pacer.firstCut(shard.inputs().merger().offsets(), weight))));
            for (Cut cut; (cut = agree(pacer.nextCut(shard.inputs().merger().offsets(), weight))) != null; ) {
                rounds = rounds.then(round(shard, epoch, cut));
            }
            if (Shard.hasShrunk(rounds.survey())) {
                rounds = shard.compact(epoch);
                publisher = new EpochPublisher(setup, link, shard);
            }
            weight = rounds.survey().weight();
            Mail report = publisher.publish(epoch, rounds);
            heldEpoch = epoch;
            publisher.announce(epoch, rounds, report);
            pacer.published();
            shard.dropObsolete();
            new Mail(link).exchange(Phase.ANNOUNCED);
        }
    }

    private Shard resume() {
        long latest = Checkpoints.latest(link);
        long settings =
                IdentityCode.tag(Version.CURRENT + Tree.toJson(setup.config().settings()));
        List<long[]> shards = Mail.gather(Phase.RESUME, link, latest, settings, bare ? BETWEEN_CHECKPOINTS : heldEpoch);
        pauseUnless(shards.stream().allMatch(shard -> shard[1] == settings)
                && isCurrent(link.awaitInput(input -> true, 0)));
        long epoch = shards.stream().mapToLong(shard -> shard[0]).min().orElseThrow();
        if (latest - epoch > 1) {
            throw new Refusal("a shard has lost its state; stop every instance and run dewpoint reset to rebuild it");
        }
        BitSet loading = new BitSet();
        IntStream.range(0, shards.size()).forEach(shard -> loading.set(shard, shards.get(shard)[2] != epoch));
        if (held != null && heldEpoch == epoch) {
            LOG.info(
                    "Shard {} keeps its memory for generation {}, while {} load",
                    link.self(),
                    link.generation(),
                    loading);
            held.steps().rejoin(loading);
            return held;
        }
        drop();
        long startNanos = System.nanoTime();
        Shard shard = new Shard(setup, link);
        held = shard;
        bare = true;
        link.loading(() -> shard.load(link, epoch));
        heldEpoch = epoch;
        Timings.ended("restore");
        LOG.info(
                "Shard {} has loaded checkpoint {} for generation {}, in {} ms",
                link.self(),
                epoch,
                link.generation(),
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
        return shard;
    }

    /** Gives every shard the decision of shard 0. While any is away, the others wait here with their memory unchanged. */
    private @Nullable Cut agree(@Nullable Cut decided) {
        Mail mail = new Mail(link);
        if (decided != null) {
            decided.write(mail.toAll());
        }
        List<Cut> agreed = new ArrayList<>();
        mail.deliver(Phase.CUT, (sender, in) -> agreed.add(Cut.read(in)));
        return agreed.isEmpty() ? null : agreed.get(0);
    }

    private Round round(Shard shard, long epoch, Cut cut) {
        pauseUnless(isCurrent(link.awaitInput(input -> input.offsets().covers(cut.available()), Long.MAX_VALUE)));
        Timings.ended("idle");
        heldEpoch = BETWEEN_CHECKPOINTS;
        bare = false;
        return shard.round(cut, epoch);
    }

    private void drop() {
        if (held != null) {
            held.close();
        }
        held = null;
        heldEpoch = BETWEEN_CHECKPOINTS;
    }

    private boolean isCurrent(Spool.Stock input) {
        return input.revision() <= setup.config().revision();
    }

    /** During a rolling restart, until the generation that the last instance opens. Input is spooled meanwhile. */
    private void pauseUnless(boolean agreed) {
        if (!agreed) {
            LOG.warn("Shard {} waits, as the instances differ in their config or version", link.self());
            link.awaitInput(input -> false, Long.MAX_VALUE);
        }
    }
}
