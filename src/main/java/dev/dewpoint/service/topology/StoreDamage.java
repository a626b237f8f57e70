package dev.dewpoint.service.topology;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** Tells a store whose files are damaged, which a restore mends, from a disk that is full or barred, which it does not. */
final class StoreDamage {
    private StoreDamage() {}

    /** RocksDB's own words, on one line; null for any other failure. */
    static @Nullable String in(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(cause -> cause instanceof RocksDBException fault && isDamage(fault))
                .map(cause -> String.valueOf(cause.getMessage()).replaceAll("\\p{Cntrl}+", " "))
                .findFirst()
                .orElse(null);
    }

    private static boolean isDamage(RocksDBException fault) {
        Status status = fault.getStatus();
        return status != null
                && switch (status.getCode()) {
                    case Corruption, NotFound, NotSupported, InvalidArgument -> true;
                    case IOError -> String.valueOf(status.getState()).contains("No such file");
                    default -> false;
                };
    }
}
