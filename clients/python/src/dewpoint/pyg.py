"""Graph files from PyTorch Geometric, which is imported only when one is written."""

from __future__ import annotations

import json
import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from dewpoint.files import METADATA_KEY, Tensors, load
from dewpoint.graph import FORMAT, REVERSE_PREFIX, Graph, Relation

if TYPE_CHECKING:
    from torch import Tensor
    from torch_geometric.data import HeteroData


def from_pyg(
    data: HeteroData, path: str | os.PathLike[str], *, target: str | None = None, classes: Sequence[str] | None = None
) -> Graph:
    """Writes `data` as a graph file, and returns that as `load` gives it: apply your model to this, not to `data`.

    A relation that is the exact reverse of another is left out, as reverses are derived. A name that several
    relations share becomes SRC_NAME_DST. The target is the one type with `y`, and without masks all labels train.
    """
    labelled = [node_type for node_type in data.node_types if "y" in data[node_type]]
    if target is None and len(labelled) == 1:
        target = labelled[0]
    if target is None or target not in labelled:
        raise ValueError(f"target must be one of the node types that have y: {labelled}")
    for name in [*data.node_types, *(relation[1] for relation in data.edge_types)]:
        if "/" in name:
            raise ValueError(f"the name {name!r} has a slash, which a graph file cannot hold")

    y, known, names, multilabel = _labels(_array(data[target].y), classes)
    tensors: Tensors = {f"y/{target}": y, f"train_mask/{target}": known}
    tensors |= _masks(data[target], target, known)
    counts = {}
    for node_type in data.node_types:
        if "x" in data[node_type]:
            x = _array(data[node_type].x).astype(np.float32, copy=False)
            tensors[f"x/{node_type}"] = x[:, None] if x.ndim == 1 else x
        else:
            counts[node_type] = int(data[node_type].num_nodes)
    edges = _forward_edges({relation: _array(data[relation].edge_index) for relation in data.edge_types})
    tensors |= {"/".join(("edge_index", *relation)): index.astype(np.int64) for relation, index in edges.items()}

    metadata = {"format": FORMAT, "target": target, "classes": names, "multilabel": multilabel, "num_nodes": counts}
    with tempfile.TemporaryDirectory(dir=Path(path).absolute().parent) as folder:
        partial = Path(folder, "graph")
        contiguous = {name: np.ascontiguousarray(values) for name, values in tensors.items()}
        save_file(contiguous, partial, {METADATA_KEY: json.dumps(metadata)})
        partial.replace(path)
    return load(path)


def _array(tensor: Tensor) -> NDArray[Any]:
    return tensor.detach().to_dense().cpu().numpy()


def _labels(y: NDArray[Any], classes: Sequence[str] | None) -> tuple[NDArray[Any], NDArray[np.bool_], list[str], bool]:
    """Returns `y` for the file, which nodes have a label, the names of the classes, and whether several may apply."""
    y = np.nan_to_num(y.reshape(len(y), -1).astype(np.float64), nan=-1)
    known = np.asarray((y >= 0).all(axis=1))
    if (y != y.round()).any() or (y.shape[1] > 1 and (y > 1).any()):
        raise ValueError("y must hold class numbers, or a row of zeros and ones for each node")
    count = y.shape[1] if y.shape[1] > 1 else int(y.max(initial=0)) + 1
    names = [str(name) for name in (range(count) if classes is None else classes)]
    if len(names) < count or (y.shape[1] > 1 and len(names) > count):
        raise ValueError(f"y has {count} classes, and {len(names)} are named")
    if y.shape[1] == 1:
        return np.where(known, y[:, 0], -1).astype(np.int64), known, names, False
    rows = np.where(known[:, None], y, 0).astype(np.float32)
    return rows, known, names, bool((rows.sum(axis=1) > 1).any())


def _masks(nodes: Any, target: str, known: NDArray[np.bool_]) -> Tensors:
    masks = {name: _array(nodes[name]) for name in ("train_mask", "val_mask", "test_mask") if name in nodes}
    for name, mask in masks.items():
        if mask.shape != known.shape:
            raise ValueError(f"{name} must have one value for each node, and has the shape {mask.shape}")
    if masks and "train_mask" not in masks:
        masks["train_mask"] = ~np.any(list(masks.values()), axis=0)
    return {f"{name}/{target}": mask.astype(np.bool_) & known for name, mask in masks.items()}


def _forward_edges(edges: dict[Relation, NDArray[Any]]) -> dict[Relation, NDArray[Any]]:
    def pairs(index: NDArray[Any]) -> NDArray[Any]:
        return np.sort(index[0].astype(np.int64) << 32 | index[1])

    kept: dict[Relation, NDArray[Any]] = {}
    for relation in sorted(edges, key=lambda relation: relation[1].startswith(REVERSE_PREFIX)):
        mirrored = pairs(edges[relation][::-1])
        opposites = (index for (src, _, dst), index in kept.items() if (dst, src) == relation[::2])
        if not any(np.array_equal(pairs(index), mirrored) for index in opposites):
            kept[relation] = edges[relation]
    uses = Counter(name for _, name, _ in kept)
    # A rev_ relation that is left has edges of its own, which that name would cause to be dropped.
    return {
        (src, name if uses[name] == 1 and not name.startswith(REVERSE_PREFIX) else f"{src}_{name}_{dst}", dst): index
        for (src, name, dst), index in kept.items()
    }
