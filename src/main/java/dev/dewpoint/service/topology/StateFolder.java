package dev.dewpoint.service.topology;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** What an instance keeps on its disk: its name, and its stores. */
public record StateFolder(Path path) {
    private static final String STORES = "stores-";

    /** A reset cannot reach the instances' disks, so each lineage has a folder of its own, and removes the others. */
    Path storesOf(String lineage) throws IOException {
        Path stores = Files.createDirectories(path.resolve(STORES + lineage));
        try (Stream<Path> folders = Files.list(path)) {
            for (Path folder : folders.toList()) {
                if (folder.getFileName().toString().startsWith(STORES) && !folder.equals(stores)) {
                    Utils.delete(folder.toFile());
                }
            }
        }
        return stores;
    }

    String instanceId() throws IOException {
        Path file = path.resolve("instance-id");
        if (!Files.exists(file) || Files.size(file) == 0) {
            Files.writeString(file, UUID.randomUUID().toString());
        }
        return Files.readString(file);
    }
}
