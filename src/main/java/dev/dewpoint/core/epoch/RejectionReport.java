package dev.dewpoint.core.epoch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Slice;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.core.intake.Intake;
import dev.dewpoint.snapshot.Offsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the topic of rejected events says of one record. */
public final class RejectionReport {
    /** How much of a bad record is repeated. All of it stays on the input topic. */
    private static final int MAX_QUOTED_BYTES = 32 * 1024;

    private RejectionReport() {}

    public static byte[] of(
            String reason, Offsets.Partition partition, long offset, @Nullable Slice key, @Nullable Slice value) {
        Map<String, @Nullable Object> report = new LinkedHashMap<>();
        report.put("reason", reason);
        report.put("topic", partition.topic());
        report.put("partition", partition.number());
        report.put("offset", offset);
        report.put("key", quote(key));
        report.put("value", quote(value));
        return Tree.toJson(report).getBytes(UTF_8);
    }

    /** An epoch that is cut short comes to the same record again, so the store has how far the reports have come. */
    static void publishOnce(Intake.Rejection rejection, Ports ports) {
        Offsets.Partition partition = rejection.partition();
        String key = "reported/" + rejection.stage() + "/" + partition.topic() + "/" + partition.number();
        if (rejection.offset() >= ports.getNumber(key)) {
            ports.putNumber(key, rejection.offset() + 1);
            ports.reject(of(rejection.reason(), partition, rejection.offset(), null, null));
        }
    }

    private static @Nullable String quote(@Nullable Slice field) {
        return field == null
                ? null
                : new String(field.bytes(), field.from(), Math.min(field.length(), MAX_QUOTED_BYTES), UTF_8);
    }
}
