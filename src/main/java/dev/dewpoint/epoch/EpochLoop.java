package dev.dewpoint.epoch;

import dev.dewpoint.config.Config;
import dev.dewpoint.io.Fragments;
import dev.dewpoint.io.Progress;
import dev.dewpoint.io.Refusal;
import dev.dewpoint.io.Timings;
import dev.dewpoint.math.Parallel;
import dev.dewpoint.shard.Mail;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Manifest;
import dev.dewpoint.snapshot.Part;
import dev.dewpoint.snapshot.PartCodec;
import dev.dewpoint.store.Checkpoints;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The work of one shard in one generation, in step with all the others:
 *
 * <ol>
 *   <li>Return to the last checkpoint that every shard has.
 *   <li>Run one or more rounds, each up to offsets that shard 0 chooses.
 *   <li>Publish the parts, write a checkpoint, and tell the others.
 *   <li>Shard 0 publishes the manifest. All drop what the checkpoint made obsolete, and go on at 2.
 * </ol>
 *
 * <p>So a manifest appears only once its epoch is durable everywhere, and no epoch or offset ever goes back.
 */
final class EpochLoop {
    /** A new base follows once the deltas are this many times its size. */
    private static final int DELTAS_PER_BASE = 4;

    /** A generous size for a manifest, so that even empty deltas lead to a new base in the end. */
    private static final int MANIFEST_BYTES = 2048;

    private final Config config;
    private final String inputTopic;
    private final Link link;
    private final Condenser condenser;
    private final Inputs inputs;
    private final Pacer pacer;
    private long epoch;
    private long bytesUntilBase;

    EpochLoop(Config config, String inputTopic, Link link) {
        this.config = config;
        this.inputTopic = inputTopic;
        this.link = link;
        condenser = new Condenser(config, link);
        inputs = new Inputs(link);
        pacer = new Pacer(link, config.publish().interval());
    }

    /** Ends only by throwing. */
    void run() {
        long latest = Checkpoints.latest(link);
        epoch = Mail.gather(link, latest).stream()
                .mapToLong(values -> values[0])
                .min()
                .orElseThrow();
        if (latest - epoch > 1) {
            throw new Refusal("a shard has lost its state; rebuild it from the events topic under a new name");
        }
        Checkpoints checkpoints = condenser.restore(link, epoch, Map.of("inputs", inputs));
        Timings.ended("restored");
        while (true) {
            for (long[] cut = agree(pacer::firstCut); cut != null; cut = agree(pacer::nextCut)) {
                Timings.ended("waited");
                round(cut);
            }
            publish(checkpoints);
            pacer.published();
            checkpoints.dropPrevious();
            inputs.dropApplied();
        }
    }

    private long @Nullable [] agree(Function<long[], long @Nullable []> decision) {
        long[] cut = link.self() == 0 ? decision.apply(inputs.offsets()) : null;
        long[] agreed = Mail.gather(link, cut == null ? new long[0] : cut).get(0);
        return agreed.length == 0 ? null : agreed;
    }

    private void round(long[] cut) {
        link.awaitInput(input -> input.covers(cut), Long.MAX_VALUE);
        inputs.apply(cut, condenser::apply);
        Timings.ended("apply");
        condenser.round(Progress.NONE);
    }

    private void publish(Checkpoints checkpoints) {
        epoch++;
        boolean base = bytesUntilBase <= 0 || condenser.hasMostlyChanged();
        List<Part> delta = condenser.summarise();
        List<Ports.Output> outputs =
                config.publish().members() ? List.of(Ports.Output.values()) : List.of(Ports.Output.SNAPSHOTS);
        long[] report = new long[1 + outputs.size()];
        for (int at = 0; at < outputs.size(); at++) {
            List<? extends Part> parts =
                    outputs.get(at) == Ports.Output.MEMBERS ? condenser.members(base) : base ? condenser.base() : delta;
            List<byte[]> payloads = Parallel.map(parts.size(), index -> PartCodec.encode(parts.get(index)));
            for (byte[] payload : payloads) {
                emit(outputs.get(at), Manifest.partKey(link.generation(), epoch, link.self()), payload);
                report[0] += payload.length;
            }
            report[1 + at] = Manifest.checksum(payloads);
        }
        Timings.ended("encode");
        condenser.releaseUnused();
        checkpoints.write(epoch);
        Timings.ended("checkpoint");

        List<long[]> reports = Mail.gather(link, report);
        long bytes =
                MANIFEST_BYTES + reports.stream().mapToLong(values -> values[0]).sum();
        bytesUntilBase = base ? DELTAS_PER_BASE * bytes : bytesUntilBase - bytes;
        if (link.self() == 0) {
            Header header = condenser.header(epoch, inputs.rejected(), offsets());
            // Members come first, so that a snapshot never lacks its own.
            for (int at = outputs.size(); at > 0; at--) {
                int place = at;
                Manifest manifest = new Manifest(
                        header,
                        base,
                        reports.stream().map(values -> values[place]).toList());
                emit(outputs.get(at - 1), Manifest.key(link.generation(), epoch), manifest.encode());
            }
            link.request(0, Ports::commitSoon);
        }
    }

    private void emit(Ports.Output output, String key, byte[] payload) {
        for (byte[] piece : Fragments.split(payload)) {
            link.request(piece.length, ports -> ports.publish(output, key, piece));
        }
    }

    private Map<String, Map<String, Long>> offsets() {
        Map<String, Long> byPartition = new LinkedHashMap<>();
        for (long offset : inputs.offsets()) {
            byPartition.put(Integer.toString(byPartition.size()), offset);
        }
        return Map.of(inputTopic, byPartition);
    }
}
