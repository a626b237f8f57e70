"""A small model from PyG's own layers, which takes snapshots, draws, samples and whole graphs alike."""

from __future__ import annotations

from collections.abc import Iterable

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
        self.target, self.multilabel, self.weighted = graph.target, graph.multilabel, weighted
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

    def loss(self, data: HeteroData, split: str) -> Tensor:
        nodes = data[self.target]
        mask = nodes[f"{split}_mask"]
        measure = nn.functional.binary_cross_entropy_with_logits if self.multilabel else nn.functional.cross_entropy
        return measure(self(data)[mask], nodes.y[mask])

    @torch.no_grad()
    def probabilities(self, batch: HeteroData) -> Tensor:
        """For each seed and class."""
        logits: Tensor = self(batch)[: batch[self.target].batch_size]
        return logits.sigmoid() if self.multilabel else logits.softmax(1)


def fit(model: Model, graphs: Iterable[HeteroData]) -> Model:
    """Takes one step on each draw or batch."""
    optimiser = torch.optim.Adam(model.train().parameters(), lr=0.005)
    for data in graphs:
        optimiser.zero_grad()
        torch.autograd.backward(model.loss(data, "train"))
        optimiser.step()
    return model.eval()


def train(graph: dewpoint.Graph, weighted: bool = False, steps: int = 100) -> Model:
    data, draw = graph.to_pyg(), dewpoint.Draw()
    return fit(Model(graph, weighted), (draw(data) for _ in range(steps)))


def predict(model: Model, graph: dewpoint.Graph) -> Tensor:
    """For each target node and class, whether it applies."""
    with torch.no_grad():
        logits: Tensor = model(graph.to_pyg())
    return logits > 0 if graph.multilabel else nn.functional.one_hot(logits.argmax(1), logits.shape[1]).bool()


def micro_f1(predicted: Tensor, graph: dewpoint.Graph, split: str) -> float:
    guesses, truth = predicted.numpy()[graph.masks[split]], graph.y[graph.masks[split]]
    return float(200 * truth[guesses].sum() / max(1, guesses.sum() + truth.sum()))
