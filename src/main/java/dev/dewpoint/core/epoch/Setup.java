package dev.dewpoint.core.epoch;

import dev.dewpoint.config.Config;
import dev.dewpoint.core.state.Room;
import dev.dewpoint.snapshot.Offsets;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/**
 * What the shards of one process start from.
 *
 * @param lineage names the state, from one reset to the next
 * @param epochsBefore the last epoch of the lineage before, which this one counts on from
 * @param inputAtStart per input partition, how far it could be read when this instance started
 * @param inputNow the same, as the broker has it now
 * @param roundRecords how many records a round may take, given how many nodes, edges and labels the graph has
 */
public record Setup(
        Config config,
        String lineage,
        long epochsBefore,
        Offsets inputAtStart,
        Supplier<Offsets> inputNow,
        LongUnaryOperator roundRecords,
        Room room,
        Relay relay) {

    /** A few records for each part that the graph has, so that snapshots keep coming under a backlog. */
    public static long usualRoundRecords(long weight) {
        return Math.max(1 << 21, Math.min(1 << 25, 4 * weight));
    }
}
