package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.base.io.Fragments;
import dev.dewpoint.base.io.Timings;
import dev.dewpoint.base.math.Parallel;
import dev.dewpoint.core.exchange.Mail;
import dev.dewpoint.core.store.Checkpoints;
import dev.dewpoint.snapshot.Figure;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.PartCodec;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Ends an epoch: every shard publishes its parts, writes a checkpoint and reports to shard 0, which then publishes the
 * manifest. So a manifest appears only once its epoch is durable everywhere, and no epoch or offset ever goes back.
 */
final class EpochPublisher {
    /** A new base follows once the deltas are this many times its size. */
    private static final int DELTAS_PER_BASE = 4;

    /** A generous size for a manifest, so that even empty deltas lead to a new base in the end. */
    private static final int MANIFEST_BYTES = 4096;

    private final Setup setup;
    private final Link link;
    private final Condenser condenser;
    private final Inputs inputs;
    private final Checkpoints checkpoints;

    /** Members come first, so that a snapshot never lacks its own. */
    private final List<Ports.Output> outputs;

    private long bytesUntilBase;
    private long workedNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();

    EpochPublisher(Setup setup, Link link, Condenser condenser, Inputs inputs, Checkpoints checkpoints) {
        this.setup = setup;
        this.link = link;
        this.condenser = condenser;
        this.inputs = inputs;
        this.checkpoints = checkpoints;
        outputs = setup.config().publish().members()
                ? List.of(Ports.Output.MEMBERS, Ports.Output.SNAPSHOTS)
                : List.of(Ports.Output.SNAPSHOTS);
    }

    /** {@code epoch} counts within the lineage. */
    void publish(long epoch) {
        long number = setup.epochsBefore() + epoch;
        boolean base = bytesUntilBase <= 0 || condenser.hasMostlyChanged();
        List<Part> delta = condenser.summarise();
        Figures own = condenser.figures();
        Mail mail = new Mail(link);
        ByteWriter report = mail.toAll();
        for (Ports.Output output : outputs) {
            List<? extends Part> parts =
                    output == Ports.Output.MEMBERS ? condenser.members(base) : base ? condenser.base() : delta;
            List<byte[]> payloads = Parallel.map(parts.size(), index -> PartCodec.encode(parts.get(index)));
            for (byte[] payload : payloads) {
                emit(output, Manifest.partKey(link.generation(), number, link.self()), payload);
                own.add(Figure.PUBLISHED_BYTES, output.name().toLowerCase(Locale.ROOT), payload.length);
            }
            report.unsigned(Manifest.checksum(payloads));
        }
        Timings.ended("encode");
        condenser.releaseUnused();
        checkpoints.write(epoch);
        Timings.ended("checkpoint");
        addCosts(own);
        own.write(report);

        Figures figures = new Figures();
        List<List<Long>> checksums =
                outputs.stream().<List<Long>>map(output -> new ArrayList<>()).toList();
        mail.deliver((sender, in) -> {
            checksums.forEach(list -> list.add(in.unsigned()));
            figures.add(in);
        });
        long bytes = MANIFEST_BYTES + figures.sum(Figure.PUBLISHED_BYTES);
        bytesUntilBase = base ? DELTAS_PER_BASE * bytes : bytesUntilBase - bytes;
        if (link.self() == 0) {
            announce(number, base, checksums, figures);
        }
    }

    private void addCosts(Figures figures) {
        String shard = Integer.toString(link.self());
        long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        figures.add(Figure.WORK_SECONDS, shard, (nanos - workedNanos) / 1e9);
        figures.add(Figure.STATE_BYTES, shard, (double) checkpoints.bytes());
        workedNanos = nanos;
    }

    private void announce(long number, boolean base, List<List<Long>> checksums, Figures figures) {
        figures.add(inputs.countsOfFormat1());
        Timings.drain().forEach((phase, seconds) -> figures.add(Figure.PHASE_SECONDS, phase, seconds));
        Header header = condenser.header(
                setup.lineage(),
                number,
                figures.sum(Figure.REJECTIONS),
                inputs.merger().offsets().max(setup.inputAtStart().zeroed()),
                inputs.merger().additions(setup.config()));
        long oldestMillis = inputs.merger().takeOldestStamp();
        for (int at = 0; at < outputs.size(); at++) {
            Manifest manifest =
                    new Manifest(header, base, checksums.get(at), System.currentTimeMillis(), oldestMillis, figures);
            emit(outputs.get(at), Manifest.key(link.generation(), number), manifest.encode());
        }
        link.request(0, Ports::commitSoon);
    }

    private void emit(Ports.Output output, String key, byte[] payload) {
        for (byte[] piece : Fragments.split(payload)) {
            link.request(piece.length, ports -> ports.publish(output, key, piece));
        }
    }
}
