"""Memory for replies. Fresh pages cost about as much as receiving into them, so a large reply's are used again."""

from __future__ import annotations

from collections import deque
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

# The allocator does well with smaller ones, and larger ones are whole graphs, which are too much to keep.
REUSED_SIZES = range(1 << 20, 512 << 20)
MAX_SPARE = 8


class Buffers:
    """Safe for any threads. It takes no lock, as the garbage collector may hand memory back at any point."""

    def __init__(self) -> None:
        self._spare: deque[Bytes] = deque(maxlen=MAX_SPARE)

    def take(self, size: int) -> Bytes:
        """The memory comes back only once this array, and every array and tensor that views it, is gone."""
        if size not in REUSED_SIZES:
            return np.empty(size, np.uint8)
        return np.asarray(_Loan(self._fitting(size), size, self._spare))

    def clear(self) -> None:
        self._spare.clear()

    def _fitting(self, size: int) -> Bytes:
        with suppress(IndexError):
            for _ in range(len(self._spare)):
                memory = self._spare.pop()
                if size <= len(memory) <= 2 * size:
                    return memory
                self._spare.appendleft(memory)
        # The next batch may be a little larger, and pages that are never touched cost nothing.
        return np.empty(size + size // 4, np.uint8)


class _Loan:
    """NumPy keeps this alive for as long as anything views its memory."""

    def __init__(self, memory: Bytes, size: int, spare: deque[Bytes]) -> None:
        self._memory, self._spare = memory, spare
        self.__array_interface__ = memory[:size].__array_interface__

    def __del__(self) -> None:
        self._spare.append(self._memory)
