"""Reads Dewpoint's snapshots, samples and whole graphs. PyTorch is needed only by what gives or takes a HeteroData."""

from dewpoint.batches import Batches
from dewpoint.client import Client
from dewpoint.connections import ServiceError, UnavailableError
from dewpoint.draw import Draw
from dewpoint.files import load
from dewpoint.graph import Graph, Members, Relation
from dewpoint.pyg import from_pyg
from dewpoint.stream import NoTopicError, follow

__all__ = [
    "Batches",
    "Client",
    "Draw",
    "Graph",
    "Members",
    "NoTopicError",
    "Relation",
    "ServiceError",
    "UnavailableError",
    "follow",
    "from_pyg",
    "load",
]
