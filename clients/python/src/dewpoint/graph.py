"""A snapshot, a sample or a whole graph, as NumPy arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData

FORMAT = 1
REVERSE_PREFIX = "rev_"
MIX_ZERO = 128

Relation = tuple[str, str, str]
"""The source type, the name and the destination type."""

Members = dict[str, dict[str, int]]
"""Per type, the row of each node's id."""

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]


def check_format(metadata: dict[str, Any], place: object) -> None:
    if metadata.get("format") != FORMAT:
        raise ValueError(f"{place}: has the format {metadata.get('format')}, and this package reads {FORMAT}")


@dataclass(repr=False)
class Graph:
    """The fields are the tensors of a graph file, by type or by relation.

    Snapshots, samples and whole graphs of one schema have the same types and relations, in the same order, so one
    model runs on all. Only a snapshot has `x_std`, `x_mix`, `size`, `degree` and `edge_count`, and it has no `ids`.
    """

    metadata: dict[str, Any]
    x: dict[str, Floats]
    y: Floats
    masks: dict[str, NDArray[np.bool_]]
    edge_index: dict[Relation, Integers]
    edge_weight: dict[Relation, Floats]
    x_std: dict[str, Floats] = field(default_factory=dict)
    size: dict[str, Integers] = field(default_factory=dict)
    degree: dict[Relation, Floats] = field(default_factory=dict)
    edge_count: dict[Relation, Integers] = field(default_factory=dict)
    ids: dict[str, list[str]] = field(default_factory=dict)
    members: Members | None = None
    x_mix: dict[str, Floats] = field(default_factory=dict)

    @property
    def target(self) -> str:
        return str(self.metadata["target"])

    @property
    def classes(self) -> list[str]:
        return list(self.metadata["classes"])

    @property
    def multilabel(self) -> bool:
        return bool(self.metadata.get("multilabel", False))

    @property
    def is_sample(self) -> bool:
        return "seeds" in self.metadata

    @property
    def epoch(self) -> int:
        """Rises with every snapshot of a service; 0 for a graph that is not from one."""
        return int(self.metadata.get("epoch", 0))

    @property
    def lineage(self) -> str:
        """Changes when the service is reset, after which its snapshots grow from an empty graph again."""
        return str(self.metadata.get("lineage", ""))

    def membership(self, node_type: str, ids: Sequence[str]) -> csr_array:
        """A [rows, len(ids)] matrix, so that `matrix @ values` gives each row the mean over its members among `ids`."""
        if self.members is None:
            raise ValueError("this graph has no members; use load(path, members=CSV) or follow(..., members=True)")
        row_of = self.members[node_type]
        rows = np.fromiter((row_of.get(node, -1) for node in ids), np.int64, len(ids))
        columns = np.flatnonzero(rows >= 0)
        rows = rows[columns]
        return csr_array((mean_weights(rows), (rows, columns)), shape=(len(self.x[node_type]), len(ids)))

    def to_pyg(self) -> HeteroData:
        """Shares the memory of the arrays. Weights sum to 1 per destination and relation, whatever the method."""
        from torch import from_numpy
        from torch_geometric.data import HeteroData

        data = HeteroData()
        for node_type, x in self.x.items():
            data[node_type].x = from_numpy(x)
            if self.size:
                data[node_type].x_std = from_numpy(self.x_std[node_type])
                # PyG has a meaning of its own for "size".
                data[node_type].num_members = from_numpy(self.size[node_type])
            if node_type in self.x_mix:
                data[node_type].x_mix = from_numpy(self.x_mix[node_type])
        data[self.target].y = from_numpy(self.y)
        for split, mask in self.masks.items():
            data[self.target][f"{split}_mask"] = from_numpy(mask)
        for relation, index in self.edge_index.items():
            edges, weights = data[relation], self.edge_weight[relation]
            edges.edge_index = from_numpy(index)
            edges.edge_weight = from_numpy(weights if self.is_sample else mean_weights(index[1], weights))
            if self.size:
                edges.degree = from_numpy(self.degree[relation])
                edges.edge_count = from_numpy(self.edge_count[relation])
        if self.is_sample:
            seeds = self.metadata["seeds"]
            data[self.target].batch_size, data[self.target].seed_ids = seeds, self.ids[self.target][:seeds]
            data.missing, data.epoch, data.offsets = self.metadata["missing"], self.epoch, self.metadata["offsets"]
        return data

    def __repr__(self) -> str:
        rows = {node_type: len(x) for node_type, x in self.x.items()}
        return f"Graph(epoch={self.epoch}, rows={rows}, edges={sum(i.shape[1] for i in self.edge_index.values())})"


def noise_mix(codes: NDArray[np.uint8]) -> Floats:
    """The matrix that these bytes stand for. `noise @ matrix.T` has the correlation of a type's columns within rows."""
    matrix = codes.astype(np.float32) - MIX_ZERO
    unit: Floats = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    return unit


def mean_weights(destinations: Integers, counts: NDArray[Any] | None = None) -> Floats:
    """Each edge's share of all that lead to its destination."""
    shares: Floats = ((1 if counts is None else counts) / np.bincount(destinations, counts)[destinations]).astype(
        np.float32
    )
    return shares
