package dev.dewpoint.bench;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;

final class Folders {
    private Folders() {}

    /** Files may come and go meanwhile. */
    static double gigabytesUnder(Path path) {
        File[] children = path.toFile().listFiles();
        return children == null
                ? path.toFile().length() / 1e9
                : Arrays.stream(children)
                        .mapToDouble(child -> gigabytesUnder(child.toPath()))
                        .sum();
    }
}
