"""Describes each node by its own features and by what lies within two hops of it."""

from concurrent.futures import Executor
from typing import NamedTuple

import faiss
import numpy as np
from scipy import sparse

from .graph import Array, Graph, Relation

SKETCH_WIDTH = 64
HOPS = 2


class Embedding(NamedTuple):
    sketch: Array
    nearby_labels: Array


class Direction(NamedTuple):
    """One way along a relation. The matrix has a row for each receiver."""

    relation: Relation
    matrix: sparse.sparray
    inverse_degree: Array


def embed(graph: Graph, seed: int, threads: Executor) -> dict[str, Embedding]:
    random = np.random.default_rng(seed)
    directions = [way for pair in threads.map(lambda each: both_ways(graph, each), graph.edges) for way in pair]
    total = {}
    for name, features in graph.features.items():
        projection = random.standard_normal((features.shape[1], SKETCH_WIDTH), dtype=np.float32)
        no_labels = np.zeros((len(features), graph.train_labels.shape[1]), np.float32)
        total[name] = Embedding(normalised(features @ projection), no_labels)
    front = total | {graph.target: Embedding(total[graph.target].sketch, graph.train_labels)}
    for _ in range(HOPS):
        front = hop(front, directions, random, threads)
        for name, reached in front.items():
            add_to(total[name], reached)
    return {name: Embedding(*map(normalised, parts)) for name, parts in total.items()}


def both_ways(graph: Graph, relation: Relation) -> list[Direction]:
    src, dst = graph.edges[relation].astype(np.int32)
    shape = (len(graph.features[relation.dst]), len(graph.features[relation.src]))
    forward = sparse.csr_array((np.ones(src.size, np.float32), (dst, src)), shape=shape)
    return [
        Direction(way, matrix, 1 / np.maximum(matrix.sum(axis=1), 1)[:, None])
        for way, matrix in ((relation, forward), (relation.reverse(), forward.T))
    ]


def hop(
    front: dict[str, Embedding], directions: list[Direction], random: np.random.Generator, threads: Executor
) -> dict[str, Embedding]:
    def carry(direction: Direction, flips: Array) -> Embedding:
        sender = front[direction.relation.src]
        sketch = normalised(direction.matrix @ sender.sketch)
        # Each direction flips other columns, which keeps them apart in the sum.
        sketch *= flips
        return Embedding(sketch, direction.matrix @ sender.nearby_labels * direction.inverse_degree)

    all_flips = np.sign(random.standard_normal((len(directions), SKETCH_WIDTH), dtype=np.float32))
    received: dict[str, Embedding] = {}
    for direction, message in zip(directions, threads.map(carry, directions, all_flips), strict=True):
        if received.setdefault(direction.relation.dst, message) is not message:
            add_to(received[direction.relation.dst], message)
    return {name: Embedding(normalised(sketch), labels) for name, (sketch, labels) in received.items()}


def add_to(total: Embedding, more: Embedding) -> None:
    for part, addend in zip(total, more, strict=True):
        part += addend


def normalised(rows: Array) -> Array:
    """Scales the rows to length 1, in place."""
    faiss.normalize_L2(rows)
    return rows
