package dev.dewpoint.cli;

import dev.dewpoint.base.io.Progress;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows work that lasts: as a bar on a terminal, and otherwise as a line now and then. */
final class ProgressDisplay implements Progress, AutoCloseable {
    /** The launcher sets this, as Java cannot tell whether standard error is a terminal. */
    private static final boolean TERMINAL = Boolean.getBoolean("dewpoint.terminal");

    private static final long SILENT_NANOS = TimeUnit.SECONDS.toNanos(TERMINAL ? 1 : 5);

    private final PrintWriter err;
    private long silentSinceNanos = System.nanoTime();
    private @Nullable ProgressBar bar;

    ProgressDisplay(PrintWriter err) {
        this.err = err;
    }

    @Override
    public synchronized void report(String task, long done, long total) {
        if (System.nanoTime() - silentSinceNanos < SILENT_NANOS) {
            return;
        }
        if (!TERMINAL) {
            silentSinceNanos = System.nanoTime();
            err.println(task + ": " + (total > 0 ? 100 * done / total + "%" : (done >> 20) + " MiB"));
            return;
        }
        if (bar == null || !bar.getTaskName().equals(task)) {
            close();
            bar = new ProgressBarBuilder()
                    .setTaskName(task)
                    .setInitialMax(total)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .clearDisplayOnFinish()
                    .build();
        }
        bar.maxHint(total).stepTo(done);
    }

    @Override
    public synchronized void close() {
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }
}
