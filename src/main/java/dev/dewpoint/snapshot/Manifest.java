package dev.dewpoint.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dewpoint.base.io.Tree;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * The last record of an epoch on a topic. Until it comes, the epoch's parts mean nothing.
 *
 * @param base whether the parts stand alone; otherwise they change the epoch before
 * @param checksums per shard, the CRC-32 of its payloads in order
 * @param publishedMillis by the clock of the service
 * @param oldestEventMillis the Kafka timestamp of the first record that this epoch took in, or 0 if it took none
 */
public record Manifest(
        Header header,
        boolean base,
        List<Long> checksums,
        long publishedMillis,
        long oldestEventMillis,
        Figures figures) {
    private static final String SENDER = "manifest";

    /** The key of a shard's parts. An epoch that is cut short is tried again under a later generation. */
    public static String partKey(long generation, long epoch, int shard) {
        return generation + "/" + epoch + "/" + shard;
    }

    public static String key(long generation, long epoch) {
        return generation + "/" + epoch + "/" + SENDER;
    }

    public static long checksum(List<byte[]> payloads) {
        CRC32 crc = new CRC32();
        payloads.forEach(crc::update);
        return crc.getValue();
    }

    public double secondsFromEvent() {
        return Math.max(0, publishedMillis - oldestEventMillis) / 1e3;
    }

    public byte[] encode() {
        Map<String, Object> map = header.toMap();
        map.put("base", base);
        map.put("checksums", checksums);
        map.put("published", publishedMillis);
        map.put("oldest_event", oldestEventMillis);
        map.put("figures", figures.toMap());
        return Tree.toJson(map).getBytes(UTF_8);
    }

    static boolean isManifestKey(String key) {
        return key.endsWith("/" + SENDER);
    }

    static Manifest decode(byte[] json) {
        Tree tree = Tree.parseJson(new String(json, UTF_8));
        return new Manifest(
                Header.read(tree),
                tree.get("base").flag(),
                tree.get("checksums").list().stream().map(Tree::count).toList(),
                tree.get("published").count(),
                tree.get("oldest_event").count(),
                Figures.read(tree.get("figures")));
    }
}
