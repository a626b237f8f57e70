package dev.dewpoint.input.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Writes events, and their keys, as JSON. Serves one thread. */
public final class EventWriter {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    // Encoded once, as every key has some of them.
    private static final SerializedString KIND = new SerializedString("kind");
    private static final SerializedString TYPE = new SerializedString("type");
    private static final SerializedString ID = new SerializedString("id");
    private static final SerializedString RELATION = new SerializedString("relation");
    private static final SerializedString SRC = new SerializedString("src");
    private static final SerializedString DST = new SerializedString("dst");

    private final Schema schema;
    private final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream();
    private final JsonGenerator out;

    public EventWriter(Schema schema) {
        this.schema = schema;
        try {
            out = JSON.createGenerator((OutputStream) bytes).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The identifying fields alone, always in one order, so that one key has one partition. */
    public byte[] key(Event event) {
        return write(event, false);
    }

    public byte[] value(Event event) {
        return write(event, true);
    }

    private byte[] write(Event event, boolean whole) {
        try {
            writeObject(event, whole);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] json = Arrays.copyOf(bytes.array, bytes.length);
        bytes.reset();
        return json;
    }

    private void writeObject(Event event, boolean whole) throws IOException {
        out.writeStartObject();
        writeIdentity(event.untimed());
        if (whole) {
            writeContent(event.untimed());
        }
        if (whole && event instanceof Event.Timed timed) {
            out.writeNumberField("ts", timed.millis());
        }
        out.writeEndObject();
    }

    private void writeIdentity(Event event) throws IOException {
        if (event instanceof Event.Node node) {
            writeField(KIND, "node");
            writeField(TYPE, schema.type(node.type()).name());
            writeField(ID, node.id());
        } else if (event instanceof Event.Edge edge) {
            writeField(KIND, "edge");
            writeField(RELATION, schema.relations().get(edge.relation()).name());
            writeField(SRC, edge.src());
            writeField(DST, edge.dst());
            if (!edge.id().isEmpty()) {
                writeField(ID, edge.id());
            }
        } else if (event instanceof Event.Label label) {
            writeField(KIND, "label");
            writeField(ID, label.id());
        } else if (event instanceof Event.TableTuple tuple) {
            writeField(KIND, TupleEventParser.KIND);
            out.writeStringField("table", tuple.table());
            writeField(ID, tuple.key());
        } else if (event instanceof Event.TuplePart part) {
            writeIdentity(part.tuple());
            out.writeNumberField("part", part.number());
        }
    }

    private void writeField(SerializedString name, String value) throws IOException {
        out.writeFieldName(name);
        out.writeString(value);
    }

    private void writeContent(Event event) throws IOException {
        if (event.delete()) {
            out.writeStringField("op", "delete");
        } else if (event instanceof Event.Node node && !schema.type(node.type()).featureless()) {
            out.writeFieldName("features");
            writeFeatures(node.features(), schema.type(node.type()).features());
        } else if (event instanceof Event.Label label) {
            String[] names = Arrays.stream(label.classes())
                    .mapToObj(schema.classes()::get)
                    .toArray(String[]::new);
            out.writeFieldName("label");
            if (schema.multilabel()) {
                out.writeArray(names, 0, names.length);
            } else {
                out.writeString(names[0]);
            }
            out.writeStringField("split", label.split().spelling());
        } else if (event instanceof Event.TableTuple tuple) {
            out.writeArrayFieldStart("events");
            for (Event held : tuple.events()) {
                writeObject(held, true);
            }
            out.writeEndArray();
        } else if (event instanceof Event.TuplePart part) {
            writeContent(part.tuple());
        }
    }

    private void writeFeatures(float[] tuple, int width) throws IOException {
        int entries = Packed.entries(tuple, width);
        boolean sparse = !Packed.isDense(tuple, width);
        if (sparse) {
            out.writeStartObject();
            out.writeFieldName("indices");
            out.writeArray(
                    IntStream.range(0, entries)
                            .map(entry -> Packed.column(tuple, width, entry))
                            .toArray(),
                    0,
                    entries);
            out.writeFieldName("values");
        }
        out.writeStartArray();
        for (int entry = 0; entry < entries; entry++) {
            out.writeNumber(Packed.value(tuple, width, entry));
        }
        out.writeEndArray();
        if (sparse) {
            out.writeEndObject();
        }
    }
}
