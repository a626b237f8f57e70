"""Graph files and members files."""

from __future__ import annotations

import csv
import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from dewpoint.graph import REVERSE_PREFIX, Floats, Graph, Members, Relation, check_format, mean_weights, noise_mix

METADATA_KEY = "dewpoint"

# A members file has an apostrophe before what a spreadsheet would take for a formula.
_FORMULA_GUARD = re.compile(r"\A'(?!-[0-9]+\Z)(?='*[ \t\r\n]*[-=+@])")

Tensors = dict[str, NDArray[Any]]


def load(path: str | os.PathLike[str], members: str | os.PathLike[str] | None = None) -> Graph:
    """Reads a snapshot, with its members file if one is given, a sample, or a whole graph.

    A whole graph gains what a snapshot of it has: reverse relations, identity codes for types without features, and
    the weights of a mean.
    """
    try:
        with safe_open(os.fspath(path), "np") as file:
            header = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
    except SafetensorError as error:
        raise ValueError(f"{path}: is cut short, or is not a safetensors file ({error})") from error
    graph = assemble(header, tensors, path)
    if members is not None:
        graph.members = _read_members(Path(members), graph)
    return graph


def identity_codes(ids: Iterable[str]) -> Floats:
    """The features of nodes whose type has none."""
    digests = np.frombuffer(b"".join(hashlib.sha256(node.encode()).digest() for node in ids), np.uint8)
    return (np.unpackbits(digests).reshape(-1, 256) / 8 - 1 / 16).astype(np.float32)


def texts(utf8: NDArray[np.uint8], lengths: NDArray[Any]) -> list[str]:
    joined = utf8.tobytes()
    ends = np.cumsum(lengths).tolist()
    return [joined[start:end].decode() for start, end in zip([0, *ends], ends, strict=False)]


def assemble(header: dict[str, str], tensors: Tensors, place: object, all_ids: bool = True) -> Graph:
    """Without `all_ids`, a sample has only those of its seeds: decoding the rest takes longer than receiving it."""

    def by_type(kind: str) -> Tensors:
        return {name.split("/")[1]: values for name, values in tensors.items() if name.startswith(f"{kind}/")}

    def by_relation(kind: str) -> dict[Relation, NDArray[Any]]:
        paths = {name: name.split("/") for name in tensors if name.startswith(f"{kind}/")}
        return dict(sorted(((path[1], path[2], path[3]), tensors[name]) for name, path in paths.items()))

    if METADATA_KEY not in header:
        raise ValueError(f"{place}: is not a graph file, as its metadata lacks the key {METADATA_KEY!r}")
    metadata = json.loads(header[METADATA_KEY])
    check_format(metadata, place)
    target = metadata["target"]
    lengths = by_type("id_length") if all_ids else {target: tensors[f"id_length/{target}"][: metadata["seeds"]]}
    y = tensors[f"y/{target}"]
    splits = [split for split in ("train", "val", "test") if f"{split}_mask/{target}" in tensors]
    graph = Graph(
        metadata,
        x={node_type: x.astype(np.float32, copy=False) for node_type, x in by_type("x").items()},
        y=(y if y.ndim == 2 else y[:, None] == np.arange(len(metadata["classes"]))).astype(np.float32, copy=False),
        masks={split: tensors[f"{split}_mask/{target}"].astype(np.bool_) for split in splits},
        edge_index={name: index.astype(np.int64, copy=False) for name, index in by_relation("edge_index").items()},
        edge_weight=by_relation("edge_weight"),
        x_std=by_type("x_std"),
        x_mix={node_type: noise_mix(codes) for node_type, codes in by_type("x_mix").items()},
        size=by_type("size"),
        degree=by_relation("degree"),
        edge_count=by_relation("edge_count"),
        ids={node_type: texts(tensors[f"id/{node_type}"], of_type) for node_type, of_type in lengths.items()},
    )
    if not graph.size and not graph.is_sample:
        _complete_nodes(graph, empty_is_label=graph.multilabel and y.ndim == 2)
        _complete_edges(graph)
    return graph


def _complete_nodes(graph: Graph, empty_is_label: bool) -> None:
    counts = graph.metadata.get("num_nodes", {}) | {node_type: len(x) for node_type, x in graph.x.items()}
    graph.ids = {name: graph.ids.get(name) or [str(row) for row in range(counts[name])] for name in sorted(counts)}
    graph.x = {
        name: graph.x[name] if name in graph.x and graph.x[name].shape[1] else identity_codes(ids)
        for name, ids in graph.ids.items()
    }
    if not empty_is_label:
        graph.masks = {split: mask & graph.y.any(axis=1) for split, mask in graph.masks.items()}


def _complete_edges(graph: Graph) -> None:
    declared = graph.metadata.get("settings", {}).get("relations", {})
    edges = dict(graph.edge_index)
    for (src, name, dst), index in graph.edge_index.items():
        if not name.startswith(REVERSE_PREFIX) and declared.get(name, {}).get("reverse", True):
            edges[dst, REVERSE_PREFIX + name, src] = index[[1, 0]]
    graph.edge_index = dict(sorted(edges.items()))
    graph.edge_weight = {relation: mean_weights(index[1]) for relation, index in graph.edge_index.items()}


def _unguarded(field: str) -> str:
    return field[1:] if _FORMULA_GUARD.match(field) else field


def _read_members(path: Path, graph: Graph) -> Members:
    members: Members = {node_type: {} for node_type in graph.x}
    with path.open(newline="", encoding="utf-8-sig") as file:
        lines = csv.reader(file)
        if next(lines, None) != ["type", "id", "row"]:
            raise ValueError(f"{path}: expected the header type,id,row")
        for node_type, node, row in filter(None, lines):
            members.setdefault(_unguarded(node_type), {})[_unguarded(node)] = int(row)
    for node_type, rows in members.items():
        sizes = np.bincount(np.fromiter(rows.values(), np.int64))
        if node_type not in graph.size or not np.array_equal(sizes, graph.size[node_type]):
            raise ValueError(f"{path}: its members of {node_type} are not those of this snapshot")
    return members
