package dev.dewpoint.service.http;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.io.IOException;

/** Takes a trainer's scores, for the page to chart. */
record ScoresRoute(History history) implements WebServer.Route {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_MEASURE_LENGTH = 40;

    @Override
    public Reply answer(Request request) throws IOException {
        if (!request.method().equals("POST")) {
            return Reply.text(405, "use POST").with("Allow", "POST");
        }
        try {
            byte[] json = request.body(MAX_BYTES);
            Tree scores = Tree.parseJson(json, 0, json.length).allowing("snapshot", "samples", "constant", "measure");
            Tree constant = scores.get("constant");
            history.scored(
                    measure(scores.get("measure")),
                    percent(scores.get("snapshot")),
                    percent(scores.get("samples")),
                    constant.isAbsent() ? null : percent(constant));
            return Reply.text(200, "ok");
        } catch (Refusal e) {
            return Reply.refusing(e);
        }
    }

    private static String measure(Tree name) {
        String text = name.or("Micro-F1").text();
        if (text.isBlank() || text.length() > MAX_MEASURE_LENGTH) {
            throw name.expected("a name of 1 to " + MAX_MEASURE_LENGTH + " characters");
        }
        return text;
    }

    private static double percent(Tree score) {
        return score.number("a number from 0 to 100", value -> value >= 0 && value <= 100);
    }
}
