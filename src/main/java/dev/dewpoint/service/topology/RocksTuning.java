package dev.dewpoint.service.topology;

import dev.dewpoint.base.io.MemoryLimits;
import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompactionStyle;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Suits RocksDB to logs of large values that are written once and read seldom. Streams makes the instances. */
public final class RocksTuning implements RocksDBConfigSetter {
    // Shared by all stores, which would otherwise take about 100 MB each.
    private static final long BYTES = Math.min(144 << 20, MemoryLimits.rocksDbBytes());
    private static final Cache CACHE = new LRUCache(BYTES);
    private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(BYTES * 7 / 8, CACHE);

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> settings) {
        options.setTableFormatConfig(((BlockBasedTableConfig) options.tableFormatConfig())
                .setBlockCache(CACHE)
                .setCacheIndexAndFilterBlocks(true));
        options.setWriteBufferManager(WRITE_BUFFERS);
        options.setWriteBufferSize(BYTES / 4);
        // Large values lie in files of their own, so that compaction moves keys only.
        options.setEnableBlobFiles(true);
        options.setMinBlobSize(256 << 10);
        // One value that lives long would otherwise keep its whole file.
        options.setEnableBlobGarbageCollection(true);
        options.setBlobGarbageCollectionAgeCutoff(0.1);
        options.setCompactionStyle(CompactionStyle.LEVEL);
    }

    @Override
    public void close(String storeName, Options options) {}
}
