package dev.dewpoint.service.http;

import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import java.io.IOException;

/** Takes a trainer's two scores, for the page to chart. */
record ScoresRoute(History history) implements WebServer.Route {
    private static final int MAX_BYTES = 1 << 20;

    @Override
    public Reply answer(Request request) throws IOException {
        if (!request.method().equals("POST")) {
            return Reply.text(405, "use POST").with("Allow", "POST");
        }
        try {
            byte[] json = request.body(MAX_BYTES);
            Tree scores = Tree.parseJson(json, 0, json.length).allowing("snapshot", "samples");
            history.scored(percent(scores.get("snapshot")), percent(scores.get("samples")));
            return Reply.text(200, "ok");
        } catch (Refusal e) {
            return Reply.refusing(e);
        }
    }

    private static double percent(Tree score) {
        return score.number("a number from 0 to 100", value -> value >= 0 && value <= 100);
    }
}
