package dev.dewpoint.input.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.graph.Packed;
import dev.dewpoint.base.graph.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Writes events, and their keys, as JSON. Serves one thread. */
public final class EventWriter {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final Schema schema;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final JsonGenerator out;

    public EventWriter(Schema schema) {
        this.schema = schema;
        try {
            out = JSON.createGenerator(bytes).setRootValueSeparator(null);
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
        byte[] json = bytes.toByteArray();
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
            out.writeStringField("kind", "node");
            out.writeStringField("type", schema.type(node.type()).name());
            out.writeStringField("id", node.id());
        } else if (event instanceof Event.Edge edge) {
            out.writeStringField("kind", "edge");
            out.writeStringField(
                    "relation", schema.relations().get(edge.relation()).name());
            out.writeStringField("src", edge.src());
            out.writeStringField("dst", edge.dst());
            if (!edge.id().isEmpty()) {
                out.writeStringField("id", edge.id());
            }
        } else if (event instanceof Event.Label label) {
            out.writeStringField("kind", "label");
            out.writeStringField("id", label.id());
        } else if (event instanceof Event.TableTuple tuple) {
            out.writeStringField("kind", TupleEventParser.KIND);
            out.writeStringField("table", tuple.table());
            out.writeStringField("id", tuple.key());
        } else if (event instanceof Event.TuplePart part) {
            writeIdentity(part.tuple());
            out.writeNumberField("part", part.number());
        }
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
