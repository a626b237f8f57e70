package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.io.OutputFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;

/** The scores of a {@link LiveEvaluation} against the time since this was made. */
public final class ScoreHistory {
    private static final int TICKS = 5;

    private final LinePlot plot = new LinePlot("Seconds");
    private final long start = System.nanoTime();
    private double seconds;

    public void add(Retrainer.Scores scores) {
        seconds = (System.nanoTime() - start) / 1e9;
        plot.add("retrained on fresh snapshots", seconds, scores.snapshotAlone().micro());
        plot.add("and then on samples", seconds, scores.withSamples().micro());
        plot.add("trained once", seconds, scores.trainedOnce().micro());
    }

    public void writePlot(Path file) throws IOException {
        long step = 10 * (long) Math.ceil(seconds / TICKS / 10);
        for (long tick = 0; tick < seconds; tick += step) {
            plot.tick((double) tick, Long.toString(tick));
        }
        OutputFile.write(file, channel -> plot.write(Channels.newOutputStream(channel)));
    }
}
