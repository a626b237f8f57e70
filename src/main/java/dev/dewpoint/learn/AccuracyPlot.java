package dev.dewpoint.learn;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws micro-F1 against the ratio as SVG, with a line for each method and a level one for the whole graph. */
public final class AccuracyPlot {
    private static final List<String> COLOURS =
            List.of("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9");
    private static final int LEFT = 60;
    private static final int RIGHT = 500;
    private static final int TOP = 20;
    private static final int BOTTOM = 340;

    private final XMLStreamWriter svg;
    private final double[] ratios;
    private final int lowest;
    private final int highest;

    private AccuracyPlot(XMLStreamWriter svg, List<Result> results) {
        this.svg = svg;
        ratios = results.stream()
                .filter(result -> !isWhole(result))
                .mapToDouble(Result::ratio)
                .distinct()
                .sorted()
                .toArray();
        lowest = 5
                * (int) Math.floor(
                        results.stream().mapToDouble(AccuracyPlot::micro).min().orElseThrow() / 5);
        highest = Math.max(
                lowest + 5,
                5
                        * (int) Math.ceil(results.stream()
                                        .mapToDouble(AccuracyPlot::micro)
                                        .max()
                                        .orElseThrow()
                                / 5));
    }

    public static void write(List<Result> results, OutputStream out) throws IOException {
        try {
            XMLStreamWriter svg = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
            svg.writeStartElement("svg");
            svg.writeDefaultNamespace("http://www.w3.org/2000/svg");
            svg.writeAttribute("viewBox", "0 0 780 390");
            svg.writeAttribute("style", "font: 13px sans-serif");
            AccuracyPlot plot = new AccuracyPlot(svg, results);
            plot.drawAxes();
            int index = 0;
            for (List<Result> series : results.stream()
                    .collect(Collectors.groupingBy(Result::method, LinkedHashMap::new, Collectors.toList()))
                    .values()) {
                plot.drawSeries(series, index++);
            }
            svg.writeEndDocument();
            svg.flush();
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private void drawAxes() throws XMLStreamException {
        element("rect", "", "width", 780, "height", 390, "fill", "white");
        for (int level = lowest; level <= highest; level += highest - lowest <= 10 ? 1 : 5) {
            element("path", "", "d", "M" + LEFT + " " + y(level) + "H" + RIGHT, "stroke", "#ddd");
            element("text", Integer.toString(level), "x", LEFT - 8, "y", y(level) + 4, "text-anchor", "end");
        }
        for (double ratio : ratios) {
            element(
                    "text",
                    String.format(Locale.ROOT, "%.3g%%", 100 * ratio),
                    "x",
                    x(ratio),
                    "y",
                    BOTTOM + 18,
                    "text-anchor",
                    "middle");
        }
        element("text", "Ratio", "x", (LEFT + RIGHT) / 2, "y", BOTTOM + 40, "text-anchor", "middle");
        element(
                "text",
                "Micro-F1",
                "transform",
                "translate(20 " + (TOP + BOTTOM) / 2 + ") rotate(-90)",
                "text-anchor",
                "middle");
    }

    private void drawSeries(List<Result> series, int index) throws XMLStreamException {
        boolean whole = isWhole(series.get(0));
        String colour = whole ? "black" : COLOURS.get(Math.floorMod(index - 1, COLOURS.size()));
        StringBuilder points = new StringBuilder();
        for (Result result : series.stream()
                .sorted(Comparator.comparingDouble(Result::ratio))
                .toList()) {
            for (long x : whole ? new long[] {LEFT, RIGHT} : new long[] {x(result.ratio())}) {
                points.append(x).append(',').append(y(micro(result))).append(' ');
                element("circle", "", "cx", x, "cy", y(micro(result)), "r", whole ? 0 : 4, "fill", colour);
            }
        }
        element(
                "polyline",
                "",
                "points",
                points,
                "fill",
                "none",
                "stroke",
                colour,
                "stroke-width",
                2,
                "stroke-dasharray",
                whole ? "6 4" : "none");
        element("text", series.get(0).method(), "x", RIGHT + 16, "y", TOP + 10 + 22 * index, "fill", colour);
    }

    private long x(double ratio) {
        double span = Math.log(ratios[ratios.length - 1] / ratios[0]);
        return Math.round(LEFT + 20 + (RIGHT - LEFT - 40) * (span == 0 ? 0.5 : Math.log(ratio / ratios[0]) / span));
    }

    private long y(double score) {
        return Math.round(BOTTOM - (BOTTOM - TOP) * (score - lowest) / (highest - lowest));
    }

    private void element(String name, String text, Object... attributes) throws XMLStreamException {
        svg.writeStartElement(name);
        for (int at = 0; at < attributes.length; at += 2) {
            svg.writeAttribute(attributes[at].toString(), attributes[at + 1].toString());
        }
        svg.writeCharacters(text);
        svg.writeEndElement();
    }

    private static boolean isWhole(Result result) {
        return result.method().equals(Evaluation.WHOLE_GRAPH);
    }

    private static double micro(Result result) {
        return result.mean(trial -> trial.score().micro());
    }
}
