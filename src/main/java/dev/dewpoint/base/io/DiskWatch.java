package dev.dewpoint.base.io;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * The usual log, but for a {@link DiskFault}. The broker and Kafka Streams meet those on threads of their own, and log
 * trace after trace before they halt or try again. The log is the one place where all of them can be heard.
 */
public final class DiskWatch implements SLF4JServiceProvider {
    private static volatile Consumer<Refusal> whenFaulty = fault -> {};
    private static volatile @Nullable Path dataFolder;

    private final SLF4JServiceProvider usual =
            ServiceLoader.load(SLF4JServiceProvider.class).findFirst().orElseThrow();

    /** To be called before anything logs. {@code giveUp} must not return. */
    public static void start(Consumer<Refusal> giveUp) {
        whenFaulty = giveUp;
        System.setProperty("slf4j.provider", DiskWatch.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
    }

    /** Names the folder that a fault is put down to, where it names none itself. */
    public static void writingTo(Path folder) {
        dataFolder = folder;
    }

    public static @Nullable Refusal faultBehind(Throwable failure) {
        return DiskFault.behind(failure, dataFolder);
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new WatchedLogger(usual.getLoggerFactory().getLogger(name), DiskWatch::hear);
    }

    /** Gives up on a fault. While the process ends, the lock holds back the errors that follow from it. */
    public static synchronized void hear(List<Throwable> failures) {
        failures.stream()
                .map(DiskWatch::faultBehind)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(whenFaulty);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return usual.getMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return usual.getMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return usual.getRequestedApiVersion();
    }

    @Override
    public void initialize() {
        usual.initialize();
    }
}
