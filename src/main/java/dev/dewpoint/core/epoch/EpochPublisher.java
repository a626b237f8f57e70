package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.exchange.Phase;
import dev.dewpoint.core.intake.Merger;
import dev.dewpoint.core.state.HiddenEdges;
import dev.dewpoint.core.summary.Overview;
import dev.dewpoint.core.summary.Summariser;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.PartCodec;
import dev.dewpoint.snapshot.Reading;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;

/**
 * Ends an epoch: every shard publishes its parts, writes a checkpoint and reports to shard 0, which then publishes the
 * manifest. So a manifest appears only once its epoch is durable everywhere, and no epoch or offset ever goes back.
 */
final class EpochPublisher {
    /** A new base follows once the deltas are this many times its size. */
    private static final int DELTAS_PER_BASE = 4;

    /** A generous size for a manifest, so that even empty deltas lead to a new base in the end. */
    private static final int MANIFEST_BYTES = 4096;

    /** Bounds the room that a base takes while it is encoded. */
    private static final int PARTS_AT_ONCE = 16;

    private final Setup setup;
    private final Link link;
    private final Shard shard;

    /** Members come first, so that a snapshot never lacks its own. */
    private final List<Ports.Output> outputs;

    private boolean base;
    private long bytesUntilBase;
    private long workedNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();

    EpochPublisher(Setup setup, Link link, Shard shard) {
        this.setup = setup;
        this.link = link;
        this.shard = shard;
        outputs = setup.config().publish().members()
                ? List.of(Ports.Output.MEMBERS, Ports.Output.SNAPSHOTS)
                : List.of(Ports.Output.SNAPSHOTS);
    }

    /** Publishes this shard's parts and writes its checkpoint. Returns its report. {@code epoch} counts within the lineage. */
    Mail publish(long epoch, Round rounds) {
        Summariser summariser = shard.steps().summariser();
        base = bytesUntilBase <= 0 || summariser.isMost(rounds.changes());
        List<Part> delta = summariser.summarise(rounds.changes());
        Figures own = new Figures();
        Mail mail = new Mail(link);
        ByteWriter report = mail.toAll();
        for (Ports.Output output : outputs) {
            List<? extends Part> parts = output == Ports.Output.MEMBERS
                    ? summariser.members(base ? null : rounds.changes())
                    : base ? summariser.published().asBase() : delta;
            report.unsigned(emit(
                    output,
                    Manifest.partKey(link.generation(), setup.epochsBefore() + epoch, link.self()),
                    parts,
                    own));
        }
        Timings.ended("encode");
        shard.checkpoint(epoch);
        Timings.ended("checkpoint");
        Overview.describe(summariser.published(), setup.config().classOrder(), own, report);
        own.add(rounds.work());
        addState(own);
        own.write(report);
        return mail;
    }

    /** Hears every shard's report, after which shard 0 publishes the manifest. */
    void announce(long epoch, Round rounds, Mail report) {
        Figures figures = new Figures();
        Overview overview = new Overview();
        List<List<Long>> checksums =
                outputs.stream().<List<Long>>map(output -> new ArrayList<>()).toList();
        report.deliver(Phase.REPORT, (sender, in) -> {
            checksums.forEach(list -> list.add(in.unsigned()));
            overview.read(in);
            figures.add(in);
        });
        long bytes = MANIFEST_BYTES + figures.sum(Figure.PUBLISHED_BYTES);
        bytesUntilBase = base ? DELTAS_PER_BASE * bytes : bytesUntilBase - bytes;
        if (link.self() != 0) {
            return;
        }
        overview.addTo(figures, setup.config().schema());
        figures.add(shard.inputs().countsOfFormat1());
        Timings.drain().forEach((phase, seconds) -> figures.add(Figure.PHASE_SECONDS, phase, seconds));
        Merger merger = shard.inputs().merger();
        Reading reading = new Reading(
                merger.offsets().max(setup.inputAtStart().zeroed()),
                figures.sum(Figure.REJECTIONS),
                shard.intake().watermarks(),
                merger.additions(setup.config()));
        Header header = rounds.header(setup.config(), setup.lineage(), setup.epochsBefore() + epoch, reading);
        long oldestMillis = merger.takeOldestStamp();
        for (int at = 0; at < outputs.size(); at++) {
            Manifest manifest =
                    new Manifest(header, base, checksums.get(at), System.currentTimeMillis(), oldestMillis, figures);
            emit(outputs.get(at), Manifest.key(link.generation(), header.epoch()), manifest.encode());
        }
        link.request(0, Ports::commitSoon);
    }

    private void addState(Figures figures) {
        HiddenEdges.of(shard.intake().graph())
                .forEach(edges ->
                        figures.add(Figure.HIDDEN_EDGES, edges.relation().name(), (double) edges.hidden()));
        figures.add(shard.intake().counts());
        String self = Integer.toString(link.self());
        long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        figures.add(Figure.WORK_SECONDS, self, (nanos - workedNanos) / 1e9);
        figures.add(Figure.STATE_BYTES, self, (double) shard.checkpoints().bytes());
        workedNanos = nanos;
    }

    /** Returns their checksum. */
    private long emit(Ports.Output output, String key, List<? extends Part> parts, Figures figures) {
        CRC32 checksum = new CRC32();
        for (int first = 0; first < parts.size(); first += PARTS_AT_ONCE) {
            List<? extends Part> some = parts.subList(first, Math.min(parts.size(), first + PARTS_AT_ONCE));
            for (byte[] payload : Parallel.map(some.size(), index -> PartCodec.encode(some.get(index)))) {
                emit(output, key, payload);
                checksum.update(payload);
                figures.add(Figure.PUBLISHED_BYTES, output.name().toLowerCase(Locale.ROOT), payload.length);
            }
        }
        return checksum.getValue();
    }

    private void emit(Ports.Output output, String key, byte[] payload) {
        for (byte[] piece : Fragments.split(payload)) {
            link.request(piece.length, ports -> ports.publish(output, key, piece));
        }
    }
}
