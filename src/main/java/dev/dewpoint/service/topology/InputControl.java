package dev.dewpoint.service.topology;

import dev.dewpoint.kafka.InputGuard;
import dev.dewpoint.kafka.TombstoneWatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * What an instance's {@link BundlingConsumer}s heed.
 *
 * @param superseded whether another config has taken effect; may ask the broker
 * @param rebalance set to ask for one
 */
record InputControl(InputGuard guard, TombstoneWatch tombstones, BooleanSupplier superseded, AtomicBoolean rebalance) {}
