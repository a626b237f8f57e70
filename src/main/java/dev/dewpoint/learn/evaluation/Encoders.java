package dev.dewpoint.learn.evaluation;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Encoding;
import dev.dewpoint.config.Method;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Turns the setting {@code condense.encoder} into a model. */
public final class Encoders {
    private Encoders() {}

    public static boolean isToBeTrained(Method method) {
        return method.encoder().equals(Encoding.TO_BE_TRAINED);
    }

    /** Loads the saved encoder that the config names, if any. */
    public static Config loaded(Config config) throws IOException {
        Method method = config.condense().method();
        if (method.encoder().equals(Encoding.NONE)) {
            return config;
        }
        if (isToBeTrained(method)) {
            throw new ConfigRefusal(
                    "condense.encoder: the service trains none; name a file from condense --save-encoder");
        }
        try {
            Path file = Path.of(method.encoder().setting());
            TrainedEncoder model = TrainedEncoder.load(file, config.schema());
            return config.withMethod(
                    method.withEncoder(new Encoding(Encoding.TO_BE_TRAINED.setting(), model, model.fingerprint())));
        } catch (NoSuchFileException e) {
            throw new ConfigRefusal(
                    "condense.encoder: expected none, trained or a file, and there is no " + e.getFile());
        }
    }

    /** A snapshot then says that it was trained, but not where it is kept. */
    public static Method using(Method method, Encoder encoder) {
        return method.withEncoder(new Encoding(Encoding.TO_BE_TRAINED.setting(), encoder));
    }
}
