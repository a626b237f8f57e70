"""A small model from PyG's own layers, which trains on a snapshot or a whole graph and runs on either."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch_geometric.data import HeteroData
from torch_geometric.nn import GraphConv, HeteroConv, SAGEConv

import dewpoint

WIDTH = 64


class Model(nn.Module):
    """With `weighted` it sums by edge weight, and otherwise it takes plain means."""

    def __init__(self, graph: dewpoint.Graph, weighted: bool = False) -> None:
        super().__init__()
        self.target, self.weighted = graph.target, weighted
        self.inputs = nn.ModuleList(nn.Linear(x.shape[1], WIDTH) for x in graph.x.values())
        layer = GraphConv if weighted else SAGEConv
        into_target = [relation for relation in graph.edge_index if relation[2] == graph.target]
        self.hops = nn.ModuleList(
            HeteroConv({relation: layer(WIDTH, WIDTH) for relation in relations})
            for relations in (graph.edge_index, into_target)
        )
        self.between = nn.Sequential(nn.LayerNorm(WIDTH), nn.ReLU(), nn.Dropout(0.5))
        self.output = nn.Linear(WIDTH, len(graph.classes))

    def forward(self, data: HeteroData) -> Tensor:
        hidden = {name: linear(x) for (name, x), linear in zip(data.x_dict.items(), self.inputs, strict=True)}
        weights = [data.edge_weight_dict] if self.weighted else []
        for hop in self.hops:
            hidden |= {name: self.between(h) for name, h in hop(hidden, data.edge_index_dict, *weights).items()}
        logits: Tensor = self.output(hidden[self.target])
        return logits


def train(graph: dewpoint.Graph, weighted: bool = False, steps: int = 100) -> Model:
    data, draw = graph.to_pyg(), dewpoint.Draw()
    nodes = data[graph.target]
    model = Model(graph, weighted)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.005)
    loss = nn.BCEWithLogitsLoss() if graph.multilabel else nn.CrossEntropyLoss()
    for _ in range(steps):
        optimiser.zero_grad()
        loss(model(draw(data))[nodes.train_mask], nodes.y[nodes.train_mask]).backward()
        optimiser.step()
    return model.eval()


def predict(model: Model, graph: dewpoint.Graph) -> Tensor:
    """For each target node and class, whether it applies."""
    with torch.no_grad():
        logits: Tensor = model(graph.to_pyg())
    return logits > 0 if graph.multilabel else nn.functional.one_hot(logits.argmax(1), logits.shape[1]).bool()


def micro_f1(predicted: Tensor, graph: dewpoint.Graph, split: str) -> float:
    guesses, truth = predicted.numpy()[graph.masks[split]], graph.y[graph.masks[split]]
    return float(200 * truth[guesses].sum() / max(1, guesses.sum() + truth.sum()))
