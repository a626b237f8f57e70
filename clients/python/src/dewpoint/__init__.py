"""Reads Dewpoint's snapshots and whole graphs. PyTorch is needed only by `to_pyg`, `from_pyg` and `Draw`."""

from dewpoint.files import load
from dewpoint.graph import Graph, Members, Relation
from dewpoint.pyg import Draw, from_pyg
from dewpoint.stream import NoTopicError, follow

__all__ = ["Draw", "Graph", "Members", "NoTopicError", "Relation", "follow", "from_pyg", "load"]
