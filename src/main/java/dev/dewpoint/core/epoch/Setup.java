package dev.dewpoint.core.epoch;

import dev.dewpoint.config.Config;
import dev.dewpoint.snapshot.Offsets;

/**
 * What every shard of a service starts from.
 *
 * @param lineage names the state, from one reset to the next
 * @param epochsBefore the last epoch of the lineage before, which this one counts on from
 * @param inputAtStart per input partition, how far it could be read when this instance started
 */
public record Setup(Config config, String lineage, long epochsBefore, Offsets inputAtStart) {}
