package dev.dewpoint.demo;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.ServiceAddress;
import dev.dewpoint.learn.evaluation.CondensedGraph;
import dev.dewpoint.learn.evaluation.LiveEvaluation;
import dev.dewpoint.learn.evaluation.Retrainer;
import dev.dewpoint.learn.evaluation.ServiceClient;
import dev.dewpoint.learn.model.SeHgnn;
import dev.dewpoint.learn.model.Trainer;
import dev.dewpoint.service.Deployment;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.LoggerFactory;

/** Retrains small models beside the demo, for its page. It rests most of the time, so that the demo stays lively. */
final class DemoTrainer implements AutoCloseable {
    private static final Trainer TRAINER = new Trainer(new SeHgnn.Shape(32, 2, false), 150, 1);
    private static final long LEAST_REST_MILLIS = 2000;

    private final Thread thread;

    DemoTrainer(Deployment deployment, String token, Future<?> stop) {
        thread = new Thread(() -> train(deployment, token, stop), "trainer");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        synchronized (this) {
            thread.interrupt();
        }
        try {
            thread.join(TimeUnit.SECONDS.toMillis(10));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void train(Deployment deployment, String token, Future<?> stop) {
        try {
            Thread.sleep(2 * LEAST_REST_MILLIS);
            loadUninterrupted();
            try (LiveEvaluation evaluation = new LiveEvaluation(
                    deployment.cluster(),
                    new ServiceClient(new ServiceAddress(deployment.address(), token), stop),
                    LiveEvaluation.USUAL_FANOUT,
                    new Retrainer(TRAINER, CondensedGraph.Training.DRAW, 0),
                    deployment.metrics().registry())) {
                while (true) {
                    long start = System.currentTimeMillis();
                    evaluation.next();
                    Thread.sleep(Math.max(LEAST_REST_MILLIS, 2 * (System.currentTimeMillis() - start)));
                }
            }
        } catch (InterruptedException | InterruptException e) {
            // The demo is over.
        } catch (Refusal e) {
            LoggerFactory.getLogger(DemoTrainer.class).warn("No model is trained: {}", e.getMessage());
        } catch (UncheckedIOException e) {
            // That is how a channel reports the same interrupt.
            if (!(e.getCause() instanceof ClosedByInterruptException)) {
                throw e;
            }
        }
    }

    /** An interrupt would break the file lock under which ND4J unpacks its libraries. */
    private synchronized void loadUninterrupted() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Retrainer.loadLibraries();
    }
}
