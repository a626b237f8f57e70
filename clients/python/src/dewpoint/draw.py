"""Draws a graph of made-up nodes from a snapshot. PyTorch is imported only when one is drawn."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dewpoint.graph import REVERSE_PREFIX

if TYPE_CHECKING:
    from torch import Tensor
    from torch_geometric.data import HeteroData

TRAINING_NODES = 1024
# With fewer, too few edges would serve both directions.
NODES_PER_ROW = 4
# Wide features would otherwise make a draw as slow to train on as the whole graph.
MOST_VALUES = 1 << 20


@dataclass(frozen=True)
class Draw:
    """A transform that draws a fresh graph from a snapshot; call it for every training step.

    Each row gives one node or more, by its size, and `row` names each node's row. Features get the noise that
    averaging removed. A node gets as many edges as its row's members have, up to `max_degree`, and where it can, an
    edge serves both directions. The classes train in their true shares or, with `balanced`, in equal ones. Without
    `grow`, each row gives just one node.

    A sample or a whole graph is returned as it is. Random numbers are PyTorch's own.
    """

    max_degree: int = 32
    balanced: bool = False
    grow: bool = True

    def __call__(self, data: HeteroData) -> HeteroData:
        drawn = copy.copy(data)
        if not any("x_std" in rows for rows in data.node_stores):
            return drawn
        target = next(rows for rows in data.node_stores if "train_mask" in rows)
        values = sum(int(rows.num_members.sum()) * rows.x.shape[1] for rows in data.node_stores)
        training = max(1, int(target.num_members[target.train_mask].sum()))
        wanted = max(TRAINING_NODES, NODES_PER_ROW * int(target.train_mask.sum()))
        share = min(1.0, wanted / training, MOST_VALUES / max(1, values)) if self.grow else 0.0

        copies = {}
        for name, rows in data.node_items():
            expected = share * rows.num_members.double()
            if rows is target:
                total = max(share * training, int(rows.train_mask.sum()))
                expected = expected.where(~rows.train_mask, self._training_copies(rows, total) if self.grow else 1.0)
            copies[name] = _Copies(_rounded(expected).clamp(min=1), are_real=bool((rows.num_members == 1).all()))
            _draw_nodes(rows, copies[name], expected, drawn[name])
            if self.grow:
                # Large rows now have more nodes, so a loss that is weighted by this must not count them again.
                drawn[name].num_members = drawn[name].num_members.clamp(max=1)

        for (src, name, dst), edges in data.edge_items():
            reverse = (dst, REVERSE_PREFIX + name, src)
            if reverse in data.edge_types:
                src_rows, dst_rows = _shared_pairs(edges, data[reverse], share)
                sources, destinations = _Deal(copies[src], src_rows), _Deal(copies[dst], dst_rows)
                self._draw_edges(edges, sources, destinations, drawn[src, name, dst])
                self._draw_edges(data[reverse], destinations, sources, drawn[reverse])
            elif not name.startswith(REVERSE_PREFIX) or (dst, name[len(REVERSE_PREFIX) :], src) not in data.edge_types:
                none = edges.edge_index[0, :0]
                self._draw_edges(edges, _Deal(copies[src], none), _Deal(copies[dst], none), drawn[src, name, dst])
        return drawn

    def _training_copies(self, rows: Any, total: float) -> Tensor:
        """How many nodes that train each row gives, on average."""
        members: Tensor = rows.num_members.double() * rows.train_mask
        if self.balanced:
            members = members * (rows.y / (members @ rows.y.double()).clamp(min=1)).sum(1)
        return members * (total / members.sum().clamp(min=1e-30))

    def _draw_edges(self, edges: Any, sources: _Deal, destinations: _Deal, into: Any) -> None:
        """Takes the shared edges as far as each node has room, and fills up with others, picked by weight."""
        import torch

        (kept_src, kept_dst), copies = edges.edge_index, destinations.copies
        kept = torch.bincount(kept_dst, minlength=len(copies.counts))
        wanted = _rounded(copies.counts * edges.degree.double().clamp(max=self.max_degree)) * (kept > 0)
        fits = destinations.turns < wanted[destinations.rows]
        lacking = (wanted - destinations.totals).clamp(min=0)
        rows = torch.repeat_interleave(lacking)
        turns = destinations.totals[rows] + _places(lacking, rows)
        dst = destinations.node(rows, turns)
        index = torch.stack([sources.nodes[fits], destinations.nodes[fits]])
        degrees = torch.bincount(torch.cat([index[1], dst]), minlength=len(copies.rows))

        spots = _uniform(dst)
        if sources.copies.are_real:
            # Real nodes have distinct neighbours, so single nodes are drawn at even steps.
            spots = (_uniform(copies.rows)[dst] + turns // copies.counts[rows] / degrees[dst]) % 1
        # The weights into each row add up to 1, so a row's own stretch of the running sum is that long.
        running = torch.cat([spots.new_zeros(1), edges.edge_weight.double()]).cumsum(0)
        last = kept.cumsum(0) - 1
        first = last + 1 - kept
        picks = torch.searchsorted(running[1:], running[first[rows]] + spots).clamp(first[rows], last[rows])
        src = sources.copies.any_of(kept_src[picks])

        index = torch.cat([index, torch.stack([src, dst])], 1)
        into.edge_index = index[:, index[1].argsort()]
        into.edge_weight = 1 / degrees[into.edge_index[1]]
        del into.degree, into.edge_count


class _Copies:
    """The nodes that the rows of one type give, row after row. `are_real` says that each row is one real node."""

    def __init__(self, counts: Tensor, are_real: bool) -> None:
        import torch

        self.counts, self.are_real = counts, are_real
        self.starts = counts.cumsum(0) - counts
        self.rows = torch.repeat_interleave(counts)

    def any_of(self, rows: Tensor) -> Tensor:
        return self.starts[rows] + (_uniform(rows) * self.counts[rows]).long()


class _Deal:
    """Deals the ends of edges to the nodes of their rows in turn, from a random one on, so that degrees are even."""

    def __init__(self, copies: _Copies, rows: Tensor) -> None:
        import torch

        self.copies, self.rows = copies, rows
        self.totals = torch.bincount(rows, minlength=len(copies.counts))
        self._first = (_uniform(copies.counts) * copies.counts).long()
        order = (rows + _uniform(rows)).argsort()
        self.turns = torch.empty_like(rows)
        self.turns[order] = _places(self.totals, rows[order])
        self.nodes = self.node(rows, self.turns)

    def node(self, rows: Tensor, turns: Tensor) -> Tensor:
        return self.copies.starts[rows] + (self._first[rows] + turns) % self.copies.counts[rows]


def _draw_nodes(rows: Any, copies: _Copies, expected: Tensor, into: Any) -> None:
    import torch

    # What the user has added by row, such as an embedding, is carried along.
    for name, values in rows.items():
        if name != "x_mix" and isinstance(values, torch.Tensor) and values.shape[:1] == copies.counts.shape:
            into[name] = values[copies.rows]
    noise = torch.randn_like(into.x)
    if "x_mix" in rows:
        noise = noise @ into.pop("x_mix").T
    into.x, into.row = torch.addcmul(into.x, into.pop("x_std"), noise), copies.rows
    if "train_mask" in rows:
        # A row that is too small for a node of its own is still there as a neighbour.
        into.train_mask = into.train_mask & (_uniform(copies.rows) < expected[copies.rows])


def _shared_pairs(edges: Any, reverse: Any, share: float) -> Tensor:
    """The rows at the ends of about `share` of the real edges, among the pairs that either direction has kept."""
    import torch

    own, others = (
        store.edge_index.repeat_interleave(_rounded(share * store.edge_count.double()), 1) for store in (edges, reverse)
    )
    # A snapshot's edges are sorted by destination, and then by source.
    keys = torch.cat([edges.edge_index[1] << 32 | edges.edge_index[0], own.new_tensor([torch.iinfo(torch.int64).max])])
    wanted = others[0] << 32 | others[1]
    return torch.cat([own, others.flip(0)[:, keys[torch.searchsorted(keys, wanted)] != wanted]], 1)


def _places(counts: Tensor, groups: Tensor) -> Tensor:
    """Each item's place within its group, for items that are sorted by group."""
    import torch

    return torch.arange(len(groups), device=groups.device) - (counts.cumsum(0) - counts)[groups]


def _rounded(values: Tensor) -> Tensor:
    """Up or down, so that the mean is right."""
    return (values + _uniform(values)).long()


def _uniform(like: Tensor) -> Tensor:
    import torch

    return torch.rand_like(like, dtype=torch.float64)
