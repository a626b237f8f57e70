package dev.dewpoint.core.intake;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.base.io.ByteWriter;
import dev.dewpoint.config.Config;
import dev.dewpoint.config.TableSpec;
import dev.dewpoint.snapshot.Addition;
import dev.dewpoint.snapshot.Offsets;
import java.util.List;

/** How many types, relations, classes and tables a config has. Stored state survives only additions, which come last. */
public record Vocabulary(int types, int relations, int classes, int tables) {
    static final Vocabulary UNKNOWN = new Vocabulary(0, 0, 0, 0);

    public static Vocabulary of(Config config) {
        Schema schema = config.schema();
        return new Vocabulary(
                schema.types().size(),
                schema.relations().size(),
                schema.classes().size(),
                config.tables().size());
    }

    public static Vocabulary read(ByteReader in) {
        return new Vocabulary(in.index(), in.index(), in.index(), in.index());
    }

    public ByteWriter write(ByteWriter out) {
        return out.unsigned(types).unsigned(relations).unsigned(classes).unsigned(tables);
    }

    /** What {@code config} has beyond this, for records that were read under this as far as {@code until}. */
    Addition additionIn(Config config, Offsets until) {
        Schema schema = config.schema();
        return new Addition(
                until,
                beyond(types, schema.typeNames()),
                beyond(relations, schema.relationNames()),
                beyond(classes, schema.classes()),
                beyond(tables, config.tables().stream().map(TableSpec::name).toList()));
    }

    private static List<String> beyond(int count, List<String> names) {
        return names.stream().skip(count).toList();
    }
}
