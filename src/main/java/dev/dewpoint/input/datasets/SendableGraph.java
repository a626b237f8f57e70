package dev.dewpoint.input.datasets;

import dev.dewpoint.base.graph.WholeGraph;

/** A graph in the terms of a config, and the ids that its nodes get as events. */
public record SendableGraph(WholeGraph graph, WholeGraph.Naming names) {}
