package dev.dewpoint.service.topology;

import dev.dewpoint.base.io.Slice;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A run of input records as one. Streams may commit after any record and has no hook before that, so events could not
 * be batched across calls without risking their loss. As one record they are parsed and forwarded in a single call.
 *
 * @param nextOffset the consumer's position, which is past any markers and gaps; a bundle may have nothing else to say
 * @param backlog whether more of the partition can be read now
 */
record Bundle(long nextOffset, boolean backlog, byte[] bytes) {
    private static final int HEADER_BYTES = Long.BYTES + 1;

    interface Visitor {
        void visit(long offset, long millis, @Nullable Slice key, @Nullable Slice value);
    }

    static byte[] encode(List<ConsumerRecord<byte[], byte[]>> records, long nextOffset, boolean backlog) {
        int bytes = HEADER_BYTES;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            bytes += 2 * Long.BYTES + sizeOf(record.key()) + sizeOf(record.value());
        }
        ByteBuffer out = ByteBuffer.allocate(bytes).putLong(nextOffset).put((byte) (backlog ? 1 : 0));
        for (ConsumerRecord<byte[], byte[]> record : records) {
            put(put(out.putLong(record.offset()).putLong(record.timestamp()), record.key()), record.value());
        }
        return out.array();
    }

    static Bundle decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Bundle(in.getLong(), in.get() == 1, bytes);
    }

    void forEach(Visitor visitor) {
        ByteBuffer records = ByteBuffer.wrap(bytes).position(HEADER_BYTES);
        while (records.hasRemaining()) {
            visitor.visit(records.getLong(), records.getLong(), field(records), field(records));
        }
    }

    private @Nullable Slice field(ByteBuffer records) {
        int length = records.getInt();
        if (length < 0) {
            return null;
        }
        records.position(records.position() + length);
        return new Slice(bytes, records.position() - length, length);
    }

    private static int sizeOf(byte @Nullable [] field) {
        return Integer.BYTES + (field == null ? 0 : field.length);
    }

    private static ByteBuffer put(ByteBuffer out, byte @Nullable [] field) {
        return field == null ? out.putInt(-1) : out.putInt(field.length).put(field);
    }
}
