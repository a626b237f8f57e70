package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.io.OutputFile;
import dev.dewpoint.learn.model.Measure;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;

/** The scores of a {@link LiveEvaluation} against the time since this was made. */
public final class ScoreHistory {
    private static final int TICKS = 5;

    private final long start = System.nanoTime();
    private Measure measure = Measure.MICRO_F1;
    private LinePlot plot = new LinePlot("Seconds", measure);
    private double seconds;

    /** Scores of another measure start the plot afresh. */
    public void add(Retrainer.Scores scores) {
        if (scores.constant().leading() != measure) {
            measure = scores.constant().leading();
            plot = new LinePlot("Seconds", measure);
        }
        seconds = (System.nanoTime() - start) / 1e9;
        plot.add("retrained on fresh snapshots", seconds, scores.snapshotAlone().lead());
        plot.add("and then on samples", seconds, scores.withSamples().lead());
        plot.add("trained once", seconds, scores.trainedOnce().lead());
        plot.add("constant answer", seconds, scores.constant().lead());
    }

    public void writePlot(Path file) throws IOException {
        long step = 10 * (long) Math.ceil(seconds / TICKS / 10);
        for (long tick = 0; tick < seconds; tick += step) {
            plot.tick((double) tick, Long.toString(tick));
        }
        OutputFile.write(file, channel -> plot.write(Channels.newOutputStream(channel)));
    }
}
