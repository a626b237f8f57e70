package dev.dewpoint.input.datasets;

import dev.dewpoint.base.graph.WholeGraph;
import dev.dewpoint.base.io.Progress;
import dev.dewpoint.base.io.Refusal;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** Finds a data set of HGB, OGB or DGL in a folder or a zip, by the file that marks it. */
public final class DataSets {
    private static final int MAX_DEPTH = 4;
    private static final List<String> MARKERS =
            List.of(HgbReader.NODES, OgbReader.MARKER, OgbReader.MARKER + ".gz", DglReader.MARKER);

    private DataSets() {}

    public static boolean isIn(Path folder) throws IOException {
        return !markers(folder).isEmpty();
    }

    public static WholeGraph readZip(Path zip, Progress progress) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(zip)) {
            if (Files.exists(archive.getPath("xl")) || Files.exists(archive.getPath("content.xml"))) {
                throw new Refusal("is a spreadsheet's own file; save each sheet as CSV in UTF-8");
            }
            return readFolder(archive.getPath("/"), progress);
        } catch (ZipException | ProviderNotFoundException e) {
            throw new Refusal("is cut short, or is not a zip file");
        }
    }

    public static WholeGraph readFolder(Path root, Progress progress) throws IOException {
        List<Path> found = markers(root);
        long count = found.stream().map(Path::getParent).distinct().count();
        if (count != 1) {
            throw new Refusal("expected one data set of HGB, OGB or DGL, and found " + count);
        }
        Path folder = found.get(0).resolveSibling("");
        return switch (String.valueOf(found.get(0).getFileName())) {
            case HgbReader.NODES -> new HgbReader(folder, progress).read();
            case DglReader.MARKER -> new DglReader(folder, progress).read();
            default -> new OgbReader(folder, progress).read();
        };
    }

    private static List<Path> markers(Path root) throws IOException {
        try (Stream<Path> files = Files.find(
                root,
                MAX_DEPTH,
                (path, attributes) -> MARKERS.contains(String.valueOf(path.getFileName())),
                FileVisitOption.FOLLOW_LINKS)) {
            return files.toList();
        }
    }
}
