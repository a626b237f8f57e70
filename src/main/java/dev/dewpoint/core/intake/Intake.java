package dev.dewpoint.core.intake;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.state.GraphChange;
import dev.dewpoint.core.state.GraphStore;
import dev.dewpoint.core.state.Mirrors;
import dev.dewpoint.core.state.Space;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Offsets;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which events change a shard's graph. Times move the {@link Clocks}. Tuples pass through the stages of the
 * {@link Ledgers}, and become nodes, edges and labels, which the {@link GraphWriter} applies. Every stage takes its steps
 * in the order of the input, however many shards and rounds there are, so the result depends on the records alone.
 */
public final class Intake implements AutoCloseable {
    /** Shards pass on what their ledgers gave after this many records, which bounds what waits in between. */
    private static final int RECORDS_PER_EXCHANGE = 1 << 17;

    private static final int STEPS_AT_ONCE = 64;

    private final Peers peers;
    private final List<String> tableNames;
    private final Space ledgerSpace;
    private final Ledgers ledgers;
    private final Clocks clocks;
    private final Arbiter arbiter = new Arbiter();
    private final Tallies tallies = new Tallies();
    private final Consumer<Rejection> rejections;
    private final Map<Long, Offsets.Partition> partitionsByRank = new HashMap<>();
    private final RunReader reader = new RunReader();
    private GraphWriter writer;

    /** Whether steps wait for an exchange between stages, as those of another shard may come before them. */
    private final boolean staged;

    /** Per stage, the steps that wait for it here, and those on their way to other shards. */
    private final List<List<Step>> waiting;

    private final List<Mail> outgoing = new ArrayList<>();
    private long exchangedPosition;
    private final LongArrayList timesOfFormat1 = new LongArrayList();

    /** A record that only its ledger could find fault with. One stage rejects a partition's records in their order. */
    public record Rejection(int stage, Offsets.Partition partition, long offset, String reason) {}

    public Intake(GraphStore graph, Config config, Consumer<Rejection> rejections) {
        this.rejections = rejections;
        peers = graph.peers();
        tableNames = config.tables().stream().map(TableSpec::name).toList();
        ledgerSpace = new Space(graph.space().room());
        ledgers = new Ledgers(config, ledgerSpace);
        clocks = new Clocks(config);
        writer = new GraphWriter(graph, clocks);
        staged = peers.count() > 1 && !tableNames.isEmpty();
        waiting = Stream.<List<Step>>generate(ArrayList::new)
                .limit(Ledgers.STAGES + 1)
                .toList();
        waiting.forEach(stage -> outgoing.add(new Mail(peers)));
    }

    /** Takes a batch of a file's events, in a graph without peers. */
    public void apply(byte[] bytes) {
        for (Batch batch = new Batch(bytes); batch.hasRun(); ) {
            apply(Run.OF_FILE, batch);
        }
    }

    public GraphStore graph() {
        return writer.graph();
    }

    public Mirrors mirrors() {
        return writer.mirrors();
    }

    /** Ends the round's input, and says what it changed. All shards must call it. */
    public GraphChange finish() {
        // Format 1 let time pass only at the end of a round.
        timesOfFormat1.sort(null);
        timesOfFormat1.forEach(millis -> clocks.tickAll(millis, clock -> advance(clock, Long.MAX_VALUE - 1)));
        timesOfFormat1.clear();
        exchange();
        return writer.finish();
    }

    /** The table that a change to tuples belongs to. */
    public static String tableOf(Event change) {
        return Ledgers.tableOf(change);
    }

    /** Per source that has one. */
    public Map<String, Long> watermarks() {
        return clocks.watermarks();
    }

    /** This shard's share of the records and rejections so far. */
    public Figures counts() {
        return tallies.figures();
    }

    public void addDurables(Map<String, Durable> durables) {
        durables.put("tallies", tallies);
        durables.put("recent-keys", arbiter);
        clocks.addDurables(durables);
        ledgers.addDurables(durables);
        writer.addDurables(durables);
    }

    /** To be called once the durables have been read, and the graph has been told so. */
    public void restored() {
        if (clocks.adoptFormat1()) {
            writer.awaitAbsentNodes();
        }
    }

    /** Frees the slots that nothing names any more, telling {@code forget} first. */
    public void releaseUnused(GraphStore.SlotConsumer forget) {
        writer.releaseUnused(forget);
    }

    /** Goes on with a copy of the graph that has no gaps between its slots. */
    public void compact() {
        GraphStore old = graph();
        writer = writer.compacted();
        old.space().close();
    }

    /** Gives back the room of the graph and of the ledgers. */
    @Override
    public void close() {
        graph().space().close();
        ledgerSpace.close();
    }

    void apply(Run run, Batch batch) {
        if (run.position() - exchangedPosition >= RECORDS_PER_EXCHANGE) {
            exchange();
            exchangedPosition = run.position();
        }
        partitionsByRank.putIfAbsent(run.rank(), run.partition());
        reader.run = run;
        batch.readRun(run.fromOffset(), reader);
    }

    private final class RunReader implements Batch.Reader {
        Run run = Run.OF_FILE;

        @Override
        public void event(long offset, Event event) {
            submit(new Step.Change(
                    2 * run.positionOf(offset) + 1, run.rank(), offset, run.stamp(), Step.DIRECT, event));
        }

        @Override
        public void tick(long offset, int source, long millis) {
            tick(offset, clocks.ofSource(source), millis);
        }

        @Override
        public void tick(long offset, String table, long millis) {
            tick(offset, clocks.ofTable(tableNames.indexOf(table)), millis);
        }

        private void tick(long offset, @Nullable Clock clock, long millis) {
            if (clock != null) {
                long before = clock.millis();
                clock.tick(millis, run.stamp());
                if (clock.millis() != before) {
                    advance(clock, 2 * run.positionOf(offset));
                }
            }
        }

        @Override
        public void tickAll(long millis) {
            timesOfFormat1.add(millis);
        }

        @Override
        public void tally(int code) {
            tallies.count(code, 1);
        }

        @Override
        public void tally(Figures counts) {
            if (peers.self() == 0) {
                tallies.add(counts);
            }
        }
    }

    private void advance(Clock clock, long order) {
        // The later stages first, so that each has the time before what an earlier one makes of it.
        for (int stage = Ledgers.STAGES; stage >= (clock.table() == Step.DIRECT ? Ledgers.STAGES : 0); stage--) {
            submit(stage, new Step.Advance(order, clock, clock.millis()));
        }
    }

    private void submit(Step.Change change) {
        submit(Ledgers.stageOf(change.event()), change);
    }

    private void submit(int stage, Step step) {
        if (!staged && stage < Ledgers.STAGES) {
            take(stage, step);
            return;
        }
        waiting.get(stage).add(step);
        if (!staged && waiting.get(stage).size() == STEPS_AT_ONCE) {
            takeWaiting(stage);
        }
    }

    private void takeWaiting(int stage) {
        List<Step> steps = waiting.get(stage);
        for (int first = 0; first < steps.size(); first += STEPS_AT_ONCE) {
            List<Step> some = steps.subList(first, Math.min(steps.size(), first + STEPS_AT_ONCE));
            writer.expect(some);
            some.forEach(step -> take(stage, step));
        }
        steps.clear();
    }

    private void exchange() {
        for (int stage = 0; stage <= Ledgers.STAGES; stage++) {
            List<Step> steps = waiting.get(stage);
            if (staged && stage > 0) {
                outgoing.set(stage, new Mail(peers))
                        .deliver(Phase.TUPLES, (sender, in) -> steps.add(Step.Change.read(in)));
                steps.sort(Comparator.comparingLong(Step::order));
            }
            takeWaiting(stage);
        }
    }

    private void take(int stage, Step step) {
        if (step instanceof Step.Advance advance) {
            int table = advance.clock().table();
            if (stage == Ledgers.STAGES) {
                writer.advance(advance.clock(), advance.millis());
            } else {
                // No record stands behind this, and nothing overrules it.
                ledgers.expire(
                        stage,
                        tableNames.get(table),
                        advance.millis(),
                        event -> derive(new Step.Change(step.order(), Run.OF_FILE.rank(), 0, 0, table, event)));
            }
        } else if (step instanceof Step.Change change && arbiter.admits(stage, change)) {
            if (stage == Ledgers.STAGES) {
                writer.apply(change.event(), change.table());
            } else {
                applyToLedger(stage, change);
            }
        }
    }

    private void applyToLedger(int stage, Step.Change change) {
        int table = tableNames.indexOf(Ledgers.tableOf(change.event()));
        try {
            ledgers.apply(
                    change.event(),
                    event -> derive(new Step.Change(
                            change.order(), change.rank(), change.offset(), change.stamp(), table, event)));
        } catch (Refusal e) {
            tallies.rejectTuple();
            rejections.accept(new Rejection(
                    stage,
                    requireNonNull(partitionsByRank.get(change.rank())),
                    change.offset(),
                    String.valueOf(e.getMessage())));
        }
    }

    private void derive(Step.Change change) {
        if (staged) {
            Mail mail = outgoing.get(Ledgers.stageOf(change.event()));
            Routes.forEach(change.event(), peers.count(), shard -> change.write(mail.to(shard)));
        } else {
            submit(change);
        }
    }
}
