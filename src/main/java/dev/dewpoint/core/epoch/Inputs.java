package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.core.intake.Merger;
import dev.dewpoint.core.store.Durable;
import dev.dewpoint.core.store.Log;
import dev.dewpoint.core.store.Note;
import dev.dewpoint.core.store.Store;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Offsets;
import java.util.HashMap;
import java.util.Map;

/** How far each input partition has been applied. Reads the {@link Spool}, from the worker's thread. */
final class Inputs {
    private final Store store;
    private final Merger merger = new Merger(this::nextBatch);
    private final Map<Offsets.Partition, Reader> readers = new HashMap<>();
    private final Positions positions = new Positions();
    private final Vocabularies vocabularies = new Vocabularies();

    /** Format 1 counted the records here, on every shard. */
    private Figures countsOfFormat1 = new Figures();

    private static final class Reader {
        final Log log;
        final Log.Cursor cursor;
        long lastBatchPosition;

        Reader(Log log, long position) {
            this.log = log;
            cursor = log.from(position);
        }
    }

    Inputs(Store store) {
        this.store = store;
    }

    Merger merger() {
        return merger;
    }

    Figures countsOfFormat1() {
        return countsOfFormat1;
    }

    /** To be called once every shard has a checkpoint of this position. */
    void dropApplied() {
        readers.forEach((partition, reader) -> reader.log.dropBefore(neededFrom(partition)));
    }

    void addDurables(Map<String, Durable> durables) {
        durables.put("inputs", positions);
        durables.put("vocabularies", vocabularies);
    }

    private byte[] nextBatch(Offsets.Partition partition) {
        Reader reader = reader(partition);
        reader.lastBatchPosition = reader.cursor.position();
        return reader.cursor.next();
    }

    private long neededFrom(Offsets.Partition partition) {
        Reader reader = reader(partition);
        return merger.isWithinBatch(partition) ? reader.lastBatchPosition : reader.cursor.position();
    }

    private Reader reader(Offsets.Partition partition) {
        return readers.computeIfAbsent(partition, unused -> new Reader(Spool.log(store, partition), 0));
    }

    private final class Positions extends Note {
        @Override
        protected void write(ByteWriter out) {
            Offsets offsets = merger.offsets();
            countsOfFormat1.write(offsets.write(out));
            offsets.next().keySet().forEach(partition -> out.unsigned(neededFrom(partition)));
        }

        @Override
        protected void read(ByteReader in) {
            Offsets offsets = Offsets.read(in);
            merger.resume(offsets);
            countsOfFormat1 = new Figures();
            countsOfFormat1.add(in);
            offsets.next()
                    .keySet()
                    .forEach(partition ->
                            readers.put(partition, new Reader(Spool.log(store, partition), in.unsigned())));
        }
    }

    private final class Vocabularies extends Note {
        @Override
        protected void write(ByteWriter out) {
            merger.write(out);
        }

        @Override
        protected void read(ByteReader in) {
            merger.read(in);
        }
    }
}
