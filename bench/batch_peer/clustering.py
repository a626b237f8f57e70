"""Shares the budget of rows among the roles, and fills each share by k-means."""

from math import isqrt

import faiss
import numpy as np

from .embedding import Embedding
from .graph import Array, Graph

ITERATIONS = 10
MOST_CENTRES_AT_ONCE = 256
MOST_NODES_KEPT_WHOLE = 32


def cluster_by_role(graph: Graph, embeddings: dict[str, Embedding], ratio: float, seed: int) -> dict[str, Array]:
    """Per type, each node's row. Training nodes share a row only with others of the same labels."""
    allowed = {name: max(1, int(ratio * len(features))) for name, features in graph.features.items()}
    row_of = {name: np.zeros(len(features), np.int32) for name, features in graph.features.items()}

    labelled = split_groups(
        embeddings[graph.target].sketch[graph.train],
        label_groups(graph.train_labels[graph.train], allowed[graph.target]),
        allowed[graph.target],
        seed,
    )
    row_of[graph.target][graph.train] = labelled
    labelled_rows = int(labelled.max()) + 1

    context = {name: np.arange(len(rows)) for name, rows in row_of.items()}
    context[graph.target] = np.flatnonzero(~graph.train)
    counts = np.array([nodes.size for nodes in context.values()])
    shares = np.where(counts <= MOST_NODES_KEPT_WHOLE, counts, 0)
    large = counts > shares
    shares[large] = share_out(sum(allowed.values()) - labelled_rows - shares.sum(), np.sqrt(counts[large]))
    for (name, nodes), share in zip(context.items(), shares, strict=True):
        points = np.concatenate([part[nodes] for part in embeddings[name]], axis=1)
        row_of[name][nodes] = k_means(points, int(share), seed) + (labelled_rows if name == graph.target else 0)
    return row_of


def label_groups(labels: Array, limit: int) -> Array:
    """Numbers the sets of labels, commonest first. Those beyond the limit share the last number."""
    bits = np.packbits(labels > 0, axis=1)
    _, group_of, sizes = np.unique(bits.view(f"V{bits.shape[1]}").ravel(), return_inverse=True, return_counts=True)
    ranks: Array = np.argsort(np.argsort(-sizes))[group_of]
    return ranks.clip(max=limit - 1)


def share_out(total: int, weights: Array) -> Array:
    """One each, and the rest in proportion to the weights."""
    bounds = np.rint(np.cumsum(weights) / weights.sum() * max(0, total - weights.size))
    shares: Array = 1 + np.diff(bounds.astype(int), prepend=0)
    return shares


def split_groups(points: Array, group_of: Array, rows: int, seed: int) -> Array:
    row_of = np.zeros(len(points), np.int32)
    order = np.argsort(group_of, kind="stable")
    sizes = np.bincount(group_of)
    first_row = 0
    for end, size, share in zip(np.cumsum(sizes), sizes, share_out(rows, sizes), strict=True):
        members = order[end - size : end]
        found = k_means(points[members], int(share), seed)
        row_of[members] = first_row + found
        first_row += int(found.max()) + 1
    return row_of


def k_means(points: Array, rows: int, seed: int) -> Array:
    """Numbers the clusters without gaps. Many are found within a few coarse ones, which is far cheaper."""
    if len(points) <= rows:
        return np.arange(len(points))
    if rows > MOST_CENTRES_AT_ONCE:
        return split_groups(points, k_means(points, isqrt(rows), seed), rows, seed)
    model = faiss.Kmeans(points.shape[1], rows, niter=ITERATIONS, min_points_per_centroid=1, seed=seed)
    model.train(points)
    _, nearest = model.assign(points)
    numbers: Array = np.cumsum(np.bincount(nearest) > 0)[nearest] - 1
    return numbers
