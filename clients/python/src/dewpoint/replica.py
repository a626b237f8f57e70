"""A reader's copy of a snapshot, kept current by deltas."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dewpoint.epochs import Epoch
from dewpoint.files import Tensors, texts
from dewpoint.graph import REVERSE_PREFIX, Floats, Graph, Integers, Members, Relation, mean_weights, noise_mix

IDENTITY_WIDTH = 256

# What a manifest says of the epoch, and a graph file does not.
MANIFEST_ONLY = {"base", "checksums", "published", "oldest_event", "figures"}


class _Rows:
    """The rows of one type, by their stable ids."""

    def __init__(self, width: int, classes: int) -> None:
        self.columns: Tensors = {
            "size": np.zeros(0, np.int64),
            "train": np.zeros(0, np.bool_),
            "x": np.zeros((0, width), np.float32),
            "x_std": np.zeros((0, width), np.float32),
            "y": np.zeros((0, classes), np.float32),
        }
        self.mix = np.zeros((0, width), np.uint8)

    def apply(self, part: Tensors) -> None:
        if "x_mix" in part:
            self.mix = part["x_mix"].reshape(-1, self.mix.shape[1])
        for name, held in self.columns.items():
            values = part[name] if held.ndim == 1 else _unpack(part[name], part[f"{name}_length"], held.shape[1])
            if values.size:
                self.columns[name] = _assign(held, part["row"], values)

    def present(self, name: str) -> NDArray[Any]:
        return self.columns[name][np.flatnonzero(self.columns["size"])]

    def numbers(self) -> Integers:
        """Per id, the row's position among those that exist."""
        return np.cumsum(self.columns["size"] > 0) - 1


class _Edges:
    """The kept edges of one relation, sorted by destination and then source."""

    def __init__(self) -> None:
        self.pairs = np.zeros(0, np.int64)
        self.counts = np.zeros(0, np.int64)
        self.totals = np.zeros(0, np.int64)

    def apply(self, parts: list[Tensors]) -> None:
        """Takes all the parts of an epoch at once, in which no pair comes twice."""
        rows, totals, lengths, edges = (
            np.concatenate([part[name] for part in parts]).astype(np.int64)
            for name in ("row", "total", "edges_length", "edges")
        )
        self.totals = _assign(self.totals, rows, totals)
        pairs = np.repeat(rows, lengths // 2) << 32 | edges[0::2]
        order = np.argsort(pairs, kind="stable")
        pairs, changes = pairs[order], edges[1::2][order]
        places = np.searchsorted(self.pairs, pairs)
        known = np.append(self.pairs, -1)[places] == pairs
        self.counts[places[known]] += changes[known]
        counts = np.insert(self.counts, places[~known], changes[~known])
        self.pairs = np.insert(self.pairs, places[~known], pairs[~known])[counts > 0]
        self.counts = counts[counts > 0]


class Replica:
    """Starts from the manifest of a base, which is then the first epoch to apply."""

    def __init__(self, manifest: dict[str, Any]) -> None:
        self._manifest = manifest
        settings = manifest["settings"]
        self._target = settings["target"]
        self._rows = {
            name: _Rows(
                node.get("features") or IDENTITY_WIDTH,
                len(self._target["classes"]) if name == self._target["type"] else 0,
            )
            for name, node in settings["nodes"].items()
        }
        self._edges: dict[Relation, _Edges] = {}
        for name, relation in settings["relations"].items():
            self._edges[relation["from"], name, relation["to"]] = _Edges()
            if relation["reverse"]:
                self._edges[relation["to"], REVERSE_PREFIX + name, relation["from"]] = _Edges()
        self._members: Members = {name: {} for name in self._rows}

    def apply(self, epoch: Epoch) -> None:
        """Takes an epoch of the snapshot topic, or of the members topic."""
        self._manifest = epoch.manifest
        types = list(self._rows)
        parts = epoch.parts()
        for part in parts:
            if part.kind == "rows":
                self._rows[types[part.index]].apply(part.tensors)
            elif part.kind == "members":
                _move(self._members[types[part.index]], part.tensors)
        for index, edges in enumerate(self._edges.values()):
            if changes := [part.tensors for part in parts if part.kind == "edges" and part.index == index]:
                edges.apply(changes)

    def graph(self, with_members: bool) -> Graph:
        """A copy, which later epochs do not change."""
        rows = dict(sorted(self._rows.items()))
        target = rows[self._target["type"]]
        graph = Graph(
            self._metadata(),
            x={name: held.present("x") for name, held in rows.items()},
            y=target.present("y"),
            masks={"train": target.present("train")},
            edge_index={},
            edge_weight={},
            x_std={name: held.present("x_std") for name, held in rows.items()},
            x_mix={name: noise_mix(held.mix) for name, held in rows.items() if held.mix.size},
            size={name: held.present("size") for name, held in rows.items()},
        )
        for relation in sorted(self._edges):
            self._add_edges(graph, relation)
        if with_members:
            numbers = {name: held.numbers().tolist() for name, held in rows.items()}
            graph.members = {
                name: {node: numbers[name][row] for node, row in self._members[name].items()} for name in rows
            }
        return graph

    def _add_edges(self, graph: Graph, relation: Relation) -> None:
        edges = self._edges[relation]
        src_numbers, dst_numbers = self._rows[relation[0]].numbers(), self._rows[relation[2]].numbers()
        index = np.stack([src_numbers[edges.pairs & 0xFFFFFFFF], dst_numbers[edges.pairs >> 32]])
        unweighted = self._manifest["settings"]["condense"]["method"] == "hgc-rc"
        sizes = graph.size[relation[2]]
        totals = np.zeros(len(sizes))
        reached = np.flatnonzero(edges.totals)
        totals[dst_numbers[reached]] = edges.totals[reached]
        graph.edge_index[relation] = index
        graph.edge_count[relation] = edges.counts.copy()
        graph.edge_weight[relation] = (
            np.ones(len(edges.counts), np.float32) if unweighted else mean_weights(index[1], edges.counts)
        )
        graph.degree[relation] = (totals / sizes).astype(np.float32)

    def _metadata(self) -> dict[str, Any]:
        nodes = self._manifest["settings"]["nodes"]
        return {key: value for key, value in self._manifest.items() if key not in MANIFEST_ONLY} | {
            "target": self._target["type"],
            "classes": self._target["classes"],
            "multilabel": self._target["multilabel"],
            "encodings": {name: "features" if node.get("features") else "sha256" for name, node in nodes.items()},
        }


def _move(rows: dict[str, int], part: Tensors) -> None:
    for node, row in zip(texts(part["id"], part["id_length"]), part["row"].tolist(), strict=True):
        if row < 0:
            rows.pop(node, None)
        else:
            rows[node] = row


def _assign(held: NDArray[Any], rows: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
    """Sets these rows, in a longer array where they lie beyond the end."""
    needed = int(rows.max(initial=-1)) + 1
    if needed > len(held):
        held = np.concatenate([held, np.zeros((max(needed - len(held), len(held) // 2), *held.shape[1:]), held.dtype)])
    held[rows] = values
    return held


def _unpack(flat: Floats, lengths: NDArray[Any], width: int) -> Floats:
    """A slice as long as the row is wide is dense, and a shorter one is pairs of column and value."""
    dense = lengths == width
    if dense.all():
        return flat.reshape(len(lengths), width)
    rows = np.zeros((len(lengths), width), np.float32)
    in_dense = np.repeat(dense, lengths)
    rows[dense] = flat[in_dense].reshape(int(dense.sum()), width)
    pairs = flat[~in_dense]
    rows[np.repeat(np.flatnonzero(~dense), lengths[~dense] // 2), pairs[0::2].astype(np.int64)] = pairs[1::2]
    return rows
