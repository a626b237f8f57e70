package dev.dewpoint.config;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code condense.encoder}.
 *
 * @param setting {@code none}, {@code trained}, or the file of a saved one
 * @param model null until a command has trained or loaded it
 * @param fingerprint of the file that it was loaded from, or empty
 */
public record Encoding(String setting, @Nullable Encoder model, String fingerprint) {
    public static final Encoding NONE = new Encoding("none", null);
    public static final Encoding TO_BE_TRAINED = new Encoding("trained", null);

    public Encoding(String setting, @Nullable Encoder model) {
        this(setting, model, "");
    }

    /** Null only where none is wanted. */
    public @Nullable Encoder ready() {
        return equals(NONE) ? null : requireNonNull(model);
    }
}
