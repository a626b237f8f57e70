"""Turns clusters into the tensors of a condensed graph."""

from concurrent.futures import Executor

import numpy as np
from scipy import sparse

from .graph import Array, Graph, Relation

COVERED_SHARE = 0.8
MOST_EDGES_PER_ROW = 32
NODES_AT_ONCE = 1 << 16


def summarise(graph: Graph, row_of: dict[str, Array], threads: Executor) -> dict[str, Array]:
    sizes = {name: np.bincount(rows) for name, rows in row_of.items()}

    def of_type(name: str) -> dict[str, Array]:
        mean, deviation = moments(graph.features[name], row_of[name], sizes[name])
        return {f"x/{name}": mean, f"x_std/{name}": deviation, f"size/{name}": sizes[name]}

    def of_relation(relation: Relation) -> dict[str, Array]:
        src, dst = graph.edges[relation]
        counts = sparse.csr_array(
            (np.ones(src.size, np.int64), (row_of[relation.dst][dst], row_of[relation.src][src])),
            shape=(sizes[relation.dst].size, sizes[relation.src].size),
        )
        return heaviest_edges(relation, counts, sizes[relation.dst]) | heaviest_edges(
            relation.reverse(), counts.T.tocsr(), sizes[relation.src]
        )

    labels, _ = moments(graph.train_labels, row_of[graph.target], sizes[graph.target])
    tensors = {
        f"y/{graph.target}": labels,
        f"train_mask/{graph.target}": np.bincount(row_of[graph.target], graph.train) > 0,
    }
    for part in [*threads.map(of_relation, graph.edges), *threads.map(of_type, graph.features)]:
        tensors |= part
    return tensors


def moments(values: Array, row_of: Array, sizes: Array) -> tuple[Array, Array]:
    """Each row's mean and standard deviation."""
    weights = (1 / sizes).astype(np.float32)[row_of]
    averaging = sparse.csc_array((weights, row_of, np.arange(row_of.size + 1)))
    mean_square = sum(
        averaging[:, start : start + NODES_AT_ONCE] @ np.square(values[start : start + NODES_AT_ONCE])
        for start in range(0, len(values), NODES_AT_ONCE)
    )
    mean = averaging @ values
    return mean, np.sqrt((mean_square - np.square(mean)).clip(min=0))


def heaviest_edges(relation: Relation, counts: sparse.csr_array, sizes: Array) -> dict[str, Array]:
    """Keeps, for each receiving row, the few edges that cover most of what it receives."""
    received = counts.sum(axis=1)
    dst = np.repeat(np.arange(sizes.size), np.diff(counts.indptr))
    ranked = np.argsort(dst * (counts.data.max(initial=0) + 1) - counts.data, kind="stable")
    count = counts.data[ranked]
    covered = np.cumsum(count) - count - (np.cumsum(received) - received)[dst]
    kept = (covered < COVERED_SHARE * received[dst]) & (np.arange(dst.size) < counts.indptr[dst] + MOST_EDGES_PER_ROW)
    src, dst, count = counts.indices[ranked[kept]], dst[kept], count[kept]
    path = "/".join(relation)
    return {
        f"edge_index/{path}": np.array([src, dst], np.int64),
        f"edge_count/{path}": count,
        f"edge_weight/{path}": (count / np.bincount(dst, count)[dst]).astype(np.float32),
        f"degree/{path}": (received / sizes).astype(np.float32),
    }
