package dev.dewpoint.service.topology;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hears how far this instance has come in restoring stores and loading checkpoints. Only new ground counts, so that
 * a restore which fails and starts over for ever is no progress.
 */
final class Restores implements StateRestoreListener {
    private static final Logger LOG = LoggerFactory.getLogger(Restores.class);

    private final Map<Object, Long> furthest = new HashMap<>();
    private boolean advanced;

    synchronized void reached(Object what, long position) {
        if (position > furthest.getOrDefault(what, -1L)) {
            furthest.put(what, position);
            advanced = true;
        }
    }

    /** Whether any has got on since the last call. */
    synchronized boolean takeAdvance() {
        boolean was = advanced;
        advanced = false;
        return was;
    }

    /** A snapshot has come, so the next restore is a new one. */
    synchronized void ended() {
        furthest.clear();
    }

    @Override
    public void onBatchRestored(TopicPartition partition, String store, long offset, long records) {
        reached(partition, offset);
    }

    @Override
    public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

    @Override
    public void onRestoreEnd(TopicPartition partition, String store, long records) {
        if (records > 0) {
            LOG.info("Restored {} records of shard {} from {}", records, partition.partition(), partition.topic());
        }
    }
}
