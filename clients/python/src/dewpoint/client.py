"""A running service, as a trainer or a scorer uses it."""

from __future__ import annotations

import inspect
import json
import operator
import os
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from dewpoint.batches import Batches, Request
from dewpoint.buffers import Buffers
from dewpoint.connections import Connections, Endpoint, T, patiently
from dewpoint.files import assemble
from dewpoint.graph import Graph
from dewpoint.receiving import receive

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData

USUAL_FANOUT = (12, 12)
MIN_POLL_SECONDS, MAX_POLL_SECONDS = 0.003, 0.1


class Client:
    """Talks to any instance of a service. Threads may share it.

    `token` defaults to DEWPOINT_HTTP_TOKEN. A service that is silent, starting, restoring or at its limit is waited
    for during `timeout` seconds, and then a call raises UnavailableError. A refused request raises ServiceError.
    """

    def __init__(self, url: str = "http://127.0.0.1:8080", *, token: str | None = None, timeout: float = 120) -> None:
        token = os.environ.get("DEWPOINT_HTTP_TOKEN", "") if token is None else token
        self._endpoint = Endpoint(url.rstrip("/"), token.strip(), timeout)
        self._connections = Connections(self._endpoint)
        self._buffers = Buffers()
        self._loops: WeakSet[Generator[HeteroData, None, None]] = WeakSet()

    def batches(
        self,
        split: str = "train",
        batch_size: int = 256,
        fanout: Sequence[int] = USUAL_FANOUT,
        *,
        endless: bool = False,
        balanced: bool = False,
        seed: int | None = None,
        ahead: int = 2,
        all_ids: bool = False,
    ) -> Batches:
        """Labelled seeds with their neighbourhoods. A loop is one pass over the split, or `endless` draws from it.

        `ahead` threads fetch a batch each, and end with the loop. `all_ids` gives every type its `ids`.
        """
        request = {"split": split, "count": batch_size, "fanout": list(fanout), "balanced": balanced}
        fetch = partial(self._batch, all_ids=all_ids)
        return Batches(self._endpoint, fetch, request, endless=endless, seed=seed, ahead=ahead, loops=self._loops)

    def neighbourhoods(
        self,
        ids: Iterable[str | int],
        fanout: Sequence[int] = USUAL_FANOUT,
        *,
        seed: int | None = None,
        all_ids: bool = False,
    ) -> HeteroData:
        """One batch with these target nodes as its seeds, each once. Those that the graph lacks are in `missing`."""
        if isinstance(ids, str | bytes):
            raise TypeError(f"ids must be a list of ids, such as [{ids!r}]")
        request = {"ids": list(ids), "fanout": list(fanout)} | ({} if seed is None else {"seed": seed})
        return self._patiently(partial(self._batch, self._connections, request, all_ids))[1]

    def sample(self, **request: Any) -> Graph:
        """What `POST /sample` answers to these fields, as NumPy arrays."""
        return self._patiently(partial(self._fetch, self._connections, "/sample", request))

    def snapshot(self) -> Graph:
        """The newest one."""
        return self._patiently(partial(self._fetch, self._connections, "/snapshot"))

    def graph(self) -> Graph:
        """The whole graph as it is now."""
        return self._patiently(partial(self._fetch, self._connections, "/graph"))

    def status(self) -> dict[str, Any]:
        """Has the service's `name`, and the `epoch` and `offsets` of its newest snapshot."""
        return dict(self._patiently(partial(self._connections.ask, "/status", None, json.load)))

    def wait_for(self, topic: str, partition: int, offset: int, *, timeout: float | None = None) -> int:
        """Waits until snapshots and samples cover this record, and returns the epoch. Or it raises TimeoutError."""
        if partition < 0 or offset < 0:
            raise ValueError(f"partition {partition}, offset {offset} is no record; take them from a delivery report")
        start, patience = time.monotonic(), self._endpoint.timeout if timeout is None else timeout
        ask = partial(self._connections.ask, "/status", None, json.load)
        while True:
            status = patiently(ask, start + patience - time.monotonic())
            if status["offsets"].get(topic, {}).get(str(partition), 0) > offset:
                return int(status["epoch"])
            waited = time.monotonic() - start
            if waited > patience:
                raise TimeoutError(
                    f"{self._endpoint.url}: offset {offset} of {topic}, partition {partition}, is not covered "
                    f"after {patience:g} s; the service has read up to {json.dumps(status['offsets'])}"
                )
            time.sleep(min(max(waited / 20, MIN_POLL_SECONDS), MAX_POLL_SECONDS))

    def close(self) -> None:
        """Ends its loops, their threads and its connections. What it has returned stays valid."""
        for loop in list(self._loops):
            # One that another thread is inside of ends when that thread leaves it.
            if inspect.getgeneratorstate(loop) != inspect.GEN_RUNNING:
                loop.close()
        self._connections.close()
        self._buffers.clear()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _patiently(self, attempt: Callable[[], T]) -> T:
        return patiently(attempt, self._endpoint.timeout)

    def _batch(self, connections: Connections, request: Request, all_ids: bool) -> tuple[int, HeteroData]:
        sample = self._fetch(connections, "/sample", request, all_ids)
        batch = sample.to_pyg()
        if all_ids:
            for node_type, ids in sample.ids.items():
                batch[node_type].ids = ids
        return sample.metadata["seeds"], batch

    def _fetch(
        self, connections: Connections, path: str, request: Request | None = None, all_ids: bool = True
    ) -> Graph:
        place = self._endpoint.url + path
        # NumPy's and PyTorch's integers are not JSON's.
        body = None if request is None else json.dumps(request, default=operator.index).encode()
        metadata, tensors = connections.ask(path, body, partial(receive, buffers=self._buffers, place=place))
        return assemble(metadata, tensors, place, all_ids)
