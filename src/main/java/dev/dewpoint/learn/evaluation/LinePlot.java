package dev.dewpoint.learn.evaluation;

import dev.dewpoint.learn.model.Measure;
import java.io.IOException;
import java.io.OutputStream;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws lines of scores as SVG. */
public final class LinePlot {
    private static final List<String> COLOURS = List.of(
            "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777", "#882255",
            "#999933", "#332288", "#44AA99");
    private static final int LEFT = 60;
    private static final int RIGHT = 500;
    private static final int TOP = 20;
    private static final int BOTTOM = 340;

    private final String axis;
    private final Measure measure;
    private final Map<Double, String> ticks = new TreeMap<>();
    private final Map<String, SortedMap<Double, Double>> lines = new LinkedHashMap<>();
    private final DoubleSummaryStatistics places = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics scores = new DoubleSummaryStatistics();

    public LinePlot(String axis, Measure measure) {
        this.measure = measure;
        this.axis = axis;
    }

    public void tick(double place, String text) {
        ticks.put(place, text);
        places.accept(place);
    }

    public void add(String line, double place, double score) {
        lines.computeIfAbsent(line, unused -> new TreeMap<>()).put(place, score);
        places.accept(place);
        scores.accept(score);
    }

    public void write(OutputStream out) throws IOException {
        try {
            XMLStreamWriter svg = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
            svg.writeStartElement("svg");
            svg.writeDefaultNamespace("http://www.w3.org/2000/svg");
            svg.writeAttribute("viewBox", "0 0 740 390");
            svg.writeAttribute("style", "font-size: 13px; font-family: sans-serif");
            drawAxes(svg);
            int index = 0;
            for (Map.Entry<String, SortedMap<Double, Double>> line : lines.entrySet()) {
                drawLine(svg, line.getKey(), line.getValue(), index++);
            }
            svg.writeEndDocument();
            svg.flush();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private void drawAxes(XMLStreamWriter svg) throws XMLStreamException {
        element(svg, "rect", "", "width", 740, "height", 390, "fill", "white");
        int span = highest() - lowest();
        for (int level = highest(); level >= lowest(); level -= span <= 10 ? 1 : span <= 50 ? 5 : 10) {
            element(svg, "path", "", "d", "M" + LEFT + " " + y(level) + "H" + RIGHT, "stroke", "#ddd");
            element(svg, "text", Integer.toString(level), "x", LEFT - 8, "y", y(level) + 4, "text-anchor", "end");
        }
        for (Map.Entry<Double, String> tick : ticks.entrySet()) {
            element(svg, "text", tick.getValue(), "x", x(tick.getKey()), "y", BOTTOM + 18, "text-anchor", "middle");
        }
        element(svg, "text", axis, "x", (LEFT + RIGHT) / 2, "y", BOTTOM + 40, "text-anchor", "middle");
        element(
                svg,
                "text",
                measure.capitalised(),
                "transform",
                "translate(20 " + (TOP + BOTTOM) / 2 + ") rotate(-90)",
                "text-anchor",
                "middle");
    }

    private void drawLine(XMLStreamWriter svg, String name, Map<Double, Double> line, int index)
            throws XMLStreamException {
        String colour = COLOURS.get(index % COLOURS.size());
        StringBuilder points = new StringBuilder();
        for (Map.Entry<Double, Double> point : line.entrySet()) {
            points.append(x(point.getKey()))
                    .append(',')
                    .append(y(point.getValue()))
                    .append(' ');
            element(svg, "circle", "", "cx", x(point.getKey()), "cy", y(point.getValue()), "r", 3, "fill", colour);
        }
        element(svg, "polyline", "", "points", points, "fill", "none", "stroke", colour, "stroke-width", 2);
        element(svg, "text", name, "x", RIGHT + 16, "y", TOP + 10 + 22 * index, "fill", colour);
    }

    private int lowest() {
        return 5 * (int) Math.min(19, Math.floor(scores.getMin() / 5));
    }

    private int highest() {
        return Math.max(lowest() + 5, 5 * (int) Math.ceil(Math.max(0, scores.getMax()) / 5));
    }

    private long x(double place) {
        double span = places.getMax() - places.getMin();
        return Math.round(LEFT + 20 + (RIGHT - LEFT - 40) * (span == 0 ? 0.5 : (place - places.getMin()) / span));
    }

    private long y(double score) {
        return Math.round(BOTTOM - (BOTTOM - TOP) * (score - lowest()) / (highest() - lowest()));
    }

    private static void element(XMLStreamWriter svg, String name, String text, Object... attributes)
            throws XMLStreamException {
        svg.writeStartElement(name);
        for (int at = 0; at < attributes.length; at += 2) {
            svg.writeAttribute(attributes[at].toString(), attributes[at + 1].toString());
        }
        svg.writeCharacters(text);
        svg.writeEndElement();
    }
}
