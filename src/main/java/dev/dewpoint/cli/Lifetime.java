package dev.dewpoint.cli;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import sun.misc.Signal;

/** Lets a command that runs until it is stopped finish cleanly, and exit with its own code. */
final class Lifetime {
    private Lifetime() {}

    /** Completes on SIGINT or SIGTERM. A second signal ends the process at once. */
    static CompletableFuture<Boolean> stopRequest() {
        CompletableFuture<Boolean> request = new CompletableFuture<>();
        for (String name : List.of("INT", "TERM")) {
            // A shutdown hook could not choose the exit code, and would race with the libraries' own hooks.
            Signal.handle(new Signal(name), signal -> {
                if (!request.complete(true)) {
                    System.exit(1);
                }
            });
        }
        return request;
    }
}
