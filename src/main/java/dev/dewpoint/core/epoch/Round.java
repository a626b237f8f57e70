package dev.dewpoint.core.epoch;

import dev.dewpoint.base.io.Version;
import dev.dewpoint.config.Config;
import dev.dewpoint.core.state.Survey;
import dev.dewpoint.core.summary.Unpublished;
import dev.dewpoint.snapshot.Figures;
import dev.dewpoint.snapshot.Header;
import dev.dewpoint.snapshot.Reading;
import java.util.LinkedHashMap;
import java.util.Map;

/** What one round, or several in a row, came to. {@code survey} is the latest. */
record Round(Survey survey, Unpublished changes, Figures work) {
    Header header(Config config, String lineage, long epoch, Reading reading) {
        Map<String, Long> nodes = new LinkedHashMap<>();
        config.schema().typeNames().forEach(name -> nodes.put(name, survey.populations()[nodes.size()]));
        return new Header(Version.CURRENT, config.settings(), lineage, epoch, reading, nodes);
    }

    Round then(Round next) {
        Figures both = new Figures();
        both.add(work);
        both.add(next.work);
        return new Round(next.survey, changes.plus(next.changes), both);
    }
}
