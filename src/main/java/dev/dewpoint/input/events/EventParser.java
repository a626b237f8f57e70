package dev.dewpoint.input.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.base.graph.Split;
import dev.dewpoint.base.io.Refusal;
import dev.dewpoint.base.io.Tree;
import dev.dewpoint.base.text.Lines;
import dev.dewpoint.base.text.Timestamps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one JSON event and checks it against the schema, or refuses it with a plain reason. Serves one thread. */
public final class EventParser {

    static final int MAX_EVENT_BYTES = Lines.MAX_LINE_BYTES;

    public static final List<String> KINDS = List.of("node", "edge", "label", TupleEventParser.KIND);
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            // Read only so as to be refused by name.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Tree.MAX_DEPTH)
                    .build())
            .build();

    private enum Field {
        KIND,
        OP,
        TYPE,
        ID,
        RELATION,
        SRC,
        DST,
        SPLIT,
        TS,
        LABEL,
        FEATURES;

        final String key = name().toLowerCase(Locale.ROOT);
    }

    private static final Map<String, Field> FIELDS = new HashMap<>();

    static {
        Arrays.stream(Field.values()).forEach(field -> FIELDS.put(field.key, field));
    }

    private final Schema schema;
    private final Map<String, Integer> types;
    private final Map<String, Integer> relations;
    private final Map<String, Integer> classes;

    // Fields come in any order, and a bad one matters only if the event's kind uses it. So all are read first.
    private final @Nullable JsonToken[] tokens = new JsonToken[FIELDS.size()];
    private final String[] texts = new String[FIELDS.size()];
    private final List<@Nullable String> labels = new ArrayList<>();
    private final FeatureParser features = new FeatureParser();
    private final ReusedParser reused = new ReusedParser();
    private @Nullable TupleEventParser tuples;

    public EventParser(Schema schema) {
        this.schema = schema;
        types = positions(schema.typeNames());
        relations = positions(schema.relationNames());
        classes = positions(schema.classes());
    }

    public Event parse(byte[] json, int from, int length) {
        try {
            read(json, from, length);
            return isTuple() ? tuples().parse(json, from, length, isDelete()) : timedEvent();
        } catch (RuntimeException | StackOverflowError e) {
            throw Unreadable.refusal(e);
        }
    }

    /** The delete that a record with this key and a null value stands for. */
    public Event parseTombstone(byte[] key, int from, int length) {
        try {
            read(key, from, length);
            return isTuple() ? tuples().parse(key, from, length, true) : event(true);
        } catch (Refusal e) {
            throw e.at("a null value is a delete, but the key is not an event's");
        }
    }

    /** The node, edge or label that starts at the parser's token. */
    Event parseWithin(JsonParser parser) throws IOException {
        Arrays.fill(tokens, null);
        readObject(parser);
        if (isTuple()) {
            throw new Refusal("a row cannot hold another row");
        }
        return timedEvent();
    }

    /** What the last input said that it was, whether or not it was valid: node, edge, label, row, or else unknown. */
    public String lastKind() {
        String kind = has(Field.KIND) ? texts[Field.KIND.ordinal()] : "";
        return KINDS.contains(kind) ? kind : "unknown";
    }

    private void read(byte[] json, int from, int length) {
        Arrays.fill(tokens, null);
        if (length > MAX_EVENT_BYTES) {
            throw new Refusal(
                    "the event takes " + length + " bytes, and the limit is " + (MAX_EVENT_BYTES >> 20) + " MiB");
        }
        if (!readQuickly(json, from, length)) {
            readAfresh(json, from, length);
        }
    }

    private boolean readQuickly(byte[] json, int from, int length) {
        try {
            JsonParser parser = reused.start(json, from, length);
            parser.nextToken();
            readObject(parser);
            return reused.finish(parser);
        } catch (IOException e) {
            return false;
        }
    }

    /** A parser of its own copes with a byte-order mark, and words a fault without regard to earlier records. */
    private void readAfresh(byte[] json, int from, int length) {
        Arrays.fill(tokens, null);
        try (JsonParser parser = JSON.createParser(json, from, length)) {
            parser.nextToken();
            readObject(parser);
            if (parser.nextToken() != null) {
                throw new Refusal("there is more after the event; each needs a line or a record of its own");
            }
        } catch (JsonProcessingException e) {
            // The rest of Jackson's message is about Jackson.
            throw new Refusal("not valid JSON: "
                    + e.getOriginalMessage().split(" \\(start marker| \\(for |, from `|: enable |\n", -1)[0]);
        } catch (IOException e) {
            throw new Refusal("not valid JSON: it is not UTF-8 text");
        }
    }

    private void readObject(JsonParser parser) throws IOException {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            throw new Refusal("an event must be a JSON object");
        }
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            readField(FIELDS.get(key), parser.nextToken(), parser);
        }
    }

    private void readField(@Nullable Field field, JsonToken token, JsonParser parser) throws IOException {
        if (field == null) {
            parser.skipChildren();
            return;
        }
        if (tokens[field.ordinal()] != null) {
            throw new Refusal('"' + field.key + "\" appears twice");
        }
        tokens[field.ordinal()] = token;
        if (field == Field.FEATURES) {
            features.read(parser);
        } else if (field == Field.LABEL && token == JsonToken.START_ARRAY) {
            labels.clear();
            for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                labels.add(isName(item) ? parser.getText() : null);
                parser.skipChildren();
            }
        } else {
            texts[field.ordinal()] = parser.getText();
            parser.skipChildren();
        }
    }

    private boolean isTuple() {
        return name(Field.KIND).equals(TupleEventParser.KIND);
    }

    private TupleEventParser tuples() {
        if (tuples == null) {
            tuples = new TupleEventParser(new EventParser(schema));
        }
        return tuples;
    }

    private boolean isDelete() {
        String op = has(Field.OP) ? name(Field.OP) : "upsert";
        if (!op.equals("upsert") && !op.equals("delete")) {
            throw Refusal.unknown("op", op, List.of("upsert", "delete"));
        }
        return op.equals("delete");
    }

    private Event timedEvent() {
        Event event = event(isDelete());
        return has(Field.TS) ? new Event.Timed(event, time()) : event;
    }

    private Event event(boolean delete) {
        String kind = name(Field.KIND);
        return switch (kind) {
            case "node" -> node(delete);
            case "edge" -> edge(delete);
            case "label" -> label(delete);
            default -> throw Refusal.unknown("kind", kind, KINDS);
        };
    }

    private Event node(boolean delete) {
        int index = position("node type", name(Field.TYPE), types);
        Schema.NodeType type = schema.type(index);
        if (type.implicit()) {
            throw new Refusal("the type " + type.name()
                    + " is implicit: its nodes come and go with their edges, and take no events");
        }
        String id = id(Field.ID);
        if (delete || (type.featureless() && !has(Field.FEATURES))) {
            return new Event.Node(index, id, Packed.EMPTY, delete);
        }
        require(Field.FEATURES);
        return new Event.Node(index, id, features.packed(type), false);
    }

    private Event edge(boolean delete) {
        int relation = position("relation", name(Field.RELATION), relations);
        String id = has(Field.ID) && !name(Field.ID).isEmpty() ? id(Field.ID) : "";
        return new Event.Edge(relation, id(Field.SRC), id(Field.DST), id, delete);
    }

    private Event label(boolean delete) {
        if (has(Field.TYPE) && !name(Field.TYPE).equals(schema.targetName())) {
            throw new Refusal(
                    "labels belong to the type " + schema.targetName() + ", not " + Refusal.quote(name(Field.TYPE)));
        }
        String id = id(Field.ID);
        if (delete) {
            return Event.Label.deleting(id);
        }
        String splitName = has(Field.SPLIT) ? name(Field.SPLIT) : "train";
        Split split = switch (splitName) {
            case "train" -> Split.TRAIN;
            case "val" -> Split.VAL;
            case "test" -> Split.TEST;
            default -> throw Refusal.unknown("split", splitName, List.of("train", "val", "test"));
        };
        if (tokens[Field.LABEL.ordinal()] != JsonToken.START_ARRAY) {
            return new Event.Label(id, new int[] {position("class", name(Field.LABEL), classes)}, split, false);
        }
        if (!schema.multilabel()) {
            throw new Refusal("\"label\" is a list, but the target is not multilabel");
        }
        if (labels.contains(null)) {
            throw new Refusal("\"label\" must list class names only");
        }
        return new Event.Label(
                id,
                labels.stream()
                        .mapToInt(name -> position("class", requireNonNull(name), classes))
                        .sorted()
                        .distinct()
                        .toArray(),
                split,
                false);
    }

    private long time() {
        JsonToken token = require(Field.TS);
        String text = texts[Field.TS.ordinal()];
        Long millis = token == JsonToken.VALUE_STRING ? Timestamps.parse(text) : null;
        // Jackson has more spellings of infinity than Java reads, and none of them ends in a digit.
        if (token.isNumeric()
                && Character.isDigit(text.charAt(text.length() - 1))
                && Double.isFinite(Double.parseDouble(text))) {
            millis = Timestamps.bounded(Double.parseDouble(text));
        }
        if (millis == null) {
            throw new Refusal("\"ts\" must be epoch milliseconds or an ISO 8601 time, not " + Refusal.quote(text));
        }
        return millis;
    }

    private String id(Field field) {
        return Event.checkedId(name(field), field.key);
    }

    private String name(Field field) {
        return checkedName(require(field), texts[field.ordinal()], field.key);
    }

    static String checkedName(JsonToken token, String text, String key) {
        if (!isName(token)) {
            throw new Refusal('"' + key + "\" must be a string, an integer or a boolean");
        }
        return text;
    }

    private JsonToken require(Field field) {
        if (!has(field)) {
            throw new Refusal('"' + field.key + "\" is missing");
        }
        return requireNonNull(tokens[field.ordinal()]);
    }

    private boolean has(Field field) {
        return tokens[field.ordinal()] != null && tokens[field.ordinal()] != JsonToken.VALUE_NULL;
    }

    private static boolean isName(JsonToken token) {
        return token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT || token.isBoolean();
    }

    private static int position(String what, String name, Map<String, Integer> positions) {
        Integer position = positions.get(name);
        if (position == null) {
            throw Refusal.unknown(what, name, positions.keySet());
        }
        return position;
    }

    private static Map<String, Integer> positions(List<String> names) {
        Map<String, Integer> positions = new LinkedHashMap<>();
        names.forEach(name -> positions.put(name, positions.size()));
        return positions;
    }
}
