package dev.dewpoint.base.io;

/** The shares of {@code --memory}, which the launcher works out because the heap is sized before Java starts. */
public final class MemoryLimits {

    private MemoryLimits() {}

    public static long rocksDbBytes() {
        return share("rocksdb");
    }

    public static long nd4jBytes() {
        return share("nd4j");
    }

    public static Refusal outgrown(String what) {
        Long total = Long.getLong("dewpoint.memory");
        return new Refusal(what + " has outgrown "
                + (total == null ? "the heap of " + (Runtime.getRuntime().maxMemory() >> 20) : "the memory of " + total)
                + " MiB; raise --memory or DEWPOINT_MEMORY");
    }

    private static long share(String part) {
        Long megabytes = Long.getLong("dewpoint.memory." + part);
        return megabytes == null ? Long.MAX_VALUE : megabytes << 20;
    }
}
