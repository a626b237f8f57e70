package dev.dewpoint.cli;

import dev.dewpoint.base.graph.Encoder;
import dev.dewpoint.base.io.ConfigRefusal;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.Encoding;
import dev.dewpoint.config.Method;
import dev.dewpoint.learn.evaluation.TrainedEncoder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Turns the setting {@code condense.encoder} into a model. */
final class Encoders {
    private Encoders() {}

    static boolean isToBeTrained(Method method) {
        return method instanceof Method.HgcRc paper && paper.encoder().equals(Encoding.TO_BE_TRAINED);
    }

    /** Loads the saved encoder that the config names, if any. */
    static Config loaded(Config config) throws IOException {
        if (!(config.condense().method() instanceof Method.HgcRc paper)
                || paper.encoder().equals(Encoding.NONE)) {
            return config;
        }
        if (isToBeTrained(paper)) {
            throw new ConfigRefusal(
                    "condense.encoder: the service trains none; name a file from condense --save-encoder");
        }
        try {
            Path file = Path.of(paper.encoder().setting());
            TrainedEncoder model = TrainedEncoder.load(file, config.schema());
            return config.withMethod(
                    paper.withEncoder(new Encoding(Encoding.TO_BE_TRAINED.setting(), model, model.fingerprint())));
        } catch (NoSuchFileException e) {
            throw new ConfigRefusal(
                    "condense.encoder: expected none, trained or a file, and there is no " + e.getFile());
        }
    }

    /** A snapshot then says that it was trained, but not where it is kept. */
    static Method using(Method method, Encoder encoder) {
        return ((Method.HgcRc) method).withEncoder(new Encoding(Encoding.TO_BE_TRAINED.setting(), encoder));
    }
}
