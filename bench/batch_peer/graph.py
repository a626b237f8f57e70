"""A graph file, mapped into memory. Every type needs features, and labels are rows of zeros and ones."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

DTYPES = {"F32": "<f4", "I64": "<i8", "I32": "<i4", "BOOL": "?", "U8": "u1"}


class Relation(NamedTuple):
    src: str
    name: str
    dst: str

    def reverse(self) -> "Relation":
        return Relation(self.dst, f"rev_{self.name}", self.src)


@dataclass(frozen=True)
class Graph:
    metadata: str
    target: str
    features: dict[str, Array]
    edges: dict[Relation, Array]
    train: Array
    train_labels: Array
    """Per target node; zeros outside the training split."""


def read_graph(path: Path) -> Graph:
    data = np.asarray(np.memmap(path, mode="r"))
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:body].tobytes())
    described = json.loads(header["__metadata__"]["dewpoint"])
    target = described["target"]

    def tensor(name: str) -> Array:
        start, end = header[name]["data_offsets"]
        values: Array = data[body + start : body + end].view(DTYPES[header[name]["dtype"]])
        return values.reshape(header[name]["shape"])

    def under(prefix: str) -> dict[str, Array]:
        return {name.removeprefix(prefix): tensor(name) for name in sorted(header) if name.startswith(prefix)}

    edges = {Relation(*name.split("/")): ends for name, ends in under("edge_index/").items()}
    derived = {relation.reverse() for relation in edges}
    train = tensor(f"train_mask/{target}").astype(bool)
    return Graph(
        metadata=json.dumps({key: described[key] for key in ("format", "target", "classes", "multilabel")}),
        target=target,
        features=under("x/"),
        edges={relation: ends for relation, ends in edges.items() if relation not in derived},
        train=train,
        train_labels=tensor(f"y/{target}").astype(np.float32) * train[:, None],
    )
