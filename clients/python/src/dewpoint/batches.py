"""Mini-batches of a split, fetched ahead of the loop that takes them."""

from __future__ import annotations

import itertools
import random
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from dewpoint.connections import Connections, Endpoint, patiently

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData

Request = dict[str, Any]


class Batches:
    """Stands in for a `NeighborLoader`: each loop over it has an order of its own. See `Client.batches`."""

    def __init__(
        self,
        endpoint: Endpoint,
        fetch: Callable[[Connections, Request], tuple[int, HeteroData]],
        request: Request,
        *,
        endless: bool,
        seed: int | None,
        ahead: int,
        loops: WeakSet[Generator[HeteroData, None, None]],
    ) -> None:
        if request["count"] < 1 or ahead < 1:
            raise ValueError(f"batch_size and ahead must be 1 or more, and are {request['count']} and {ahead}")
        if request["balanced"] and not endless:
            raise ValueError("balanced batches need endless=True, as one pass gives every node once")
        self._endpoint, self._fetch, self._request = endpoint, fetch, request
        self._endless, self._ahead, self._loops = endless, ahead, loops
        self._random = random.Random(seed)

    def __iter__(self) -> Generator[HeteroData, None, None]:
        loop = self._loop(self._requests(self._random.getrandbits(62)))
        self._loops.add(loop)
        return loop

    def _requests(self, seed: int) -> Iterator[Request]:
        for step in itertools.count():
            if self._endless:
                yield self._request | {"seed": seed + step}
            else:
                yield self._request | {"seed": seed, "skip": step * self._request["count"]}

    def _loop(self, requests: Iterator[Request]) -> Generator[HeteroData, None, None]:
        # The connections close first, which breaks off what the threads are waiting for.
        with (
            ThreadPoolExecutor(self._ahead, "dewpoint-batches") as threads,
            closing(Connections(self._endpoint)) as connections,
        ):
            attempts = (partial(self._fetch, connections, request) for request in requests)
            started = ((attempt, threads.submit(attempt).result) for attempt in attempts)
            waiting = deque(itertools.islice(started, self._ahead))
            while True:
                # Only this thread tries again, so that no other sleeps on when the program is to end.
                attempt, result = waiting.popleft()
                seeds, batch = patiently(attempt, self._endpoint.timeout, result)
                if self._endless and not seeds:
                    raise ValueError(f"{self._endpoint.url}: the split {self._request['split']} has no nodes")
                if not self._endless and seeds < self._request["count"]:
                    break
                waiting.append(next(started))
                yield batch
        if seeds:
            yield batch
