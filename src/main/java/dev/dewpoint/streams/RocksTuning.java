package dev.dewpoint.streams;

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
    private static final Cache CACHE = new LRUCache(16 << 20);
    private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(128 << 20, new LRUCache(128 << 20));

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> settings) {
        options.setTableFormatConfig(((BlockBasedTableConfig) options.tableFormatConfig()).setBlockCache(CACHE));
        options.setWriteBufferManager(WRITE_BUFFERS);
        options.setWriteBufferSize(32 << 20);
        // Large values lie in files of their own, so that compaction moves keys only.
        options.setEnableBlobFiles(true);
        options.setMinBlobSize(4096);
        options.setEnableBlobGarbageCollection(false);
        options.setCompactionStyle(CompactionStyle.LEVEL);
    }

    @Override
    public void close(String storeName, Options options) {}
}
