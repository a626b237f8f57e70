package dev.dewpoint.cli;

import dev.dewpoint.config.ConfigSource;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that override the config. */
final class ConfigOptions {
    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a config key, such as partitions=4.")
    private Map<String, String> overrides = new LinkedHashMap<>();

    @Option(names = "--ratio", description = "Short for --set condense.ratio: rows per node (default 0.012).")
    private @Nullable String ratio;

    @Option(names = "--method", description = "Short for --set condense.method: dewpoint (default) or hgc-rc.")
    private @Nullable String method;

    @Option(names = "--seed", description = "Short for --set condense.seed.")
    private @Nullable String seed;

    ConfigSource over(@Nullable Path file) {
        return over(file == null ? ConfigSource.empty() : ConfigSource.ofFile(file));
    }

    ConfigSource over(ConfigSource source) {
        source.setFrom(System.getenv());
        overrides.forEach(source::set);
        BiConsumer<String, @Nullable String> shortFor = (key, value) -> {
            if (value != null) {
                source.set("condense." + key, value);
            }
        };
        shortFor.accept("ratio", ratio);
        shortFor.accept("method", method);
        shortFor.accept("seed", seed);
        return source;
    }
}
