package dev.dewpoint.base.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Text that is part of the program. */
public final class Resources {
    private Resources() {}

    public static String text(String name) {
        try (InputStream in = requireNonNull(Resources.class.getResourceAsStream("/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
