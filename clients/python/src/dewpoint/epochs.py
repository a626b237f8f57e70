"""Turns the records of a snapshot or members topic into whole epochs."""

from __future__ import annotations

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from safetensors.numpy import load

from dewpoint.files import Tensors
from dewpoint.graph import check_format


@dataclass(frozen=True)
class Part:
    kind: str
    index: int
    tensors: Tensors


@dataclass(frozen=True)
class Epoch:
    manifest: dict[str, Any]
    payloads: list[bytes]

    @property
    def number(self) -> int:
        return int(self.manifest["epoch"])

    @property
    def is_base(self) -> bool:
        return bool(self.manifest["base"])

    def parts(self) -> list[Part]:
        return [_decode(payload) for payload in self.payloads]


class Assembler:
    """Gives an unbroken series of epochs, from a base onwards."""

    def __init__(self) -> None:
        self._pieces: dict[str, list[bytes]] = defaultdict(list)
        self._payloads: dict[str, list[bytes]] = defaultdict(list)
        self._expected: int | None = None

    def accept(self, key: str, value: bytes) -> Epoch | None:
        """Returns the epoch that this record completes, unless that has a gap or lacks its predecessor."""
        self._pieces[key].append(value[1:])
        if not value[0]:
            return None
        whole = b"".join(self._pieces.pop(key))
        attempt, sender = key.rsplit("/", 1)
        if sender != "manifest":
            self._payloads[key].append(whole)
            return None

        manifest = json.loads(whole)
        check_format(manifest, "the snapshot topic")
        by_shard = [self._payloads[f"{attempt}/{shard}"] for shard in range(len(manifest["checksums"]))]
        self._pieces.clear()
        self._payloads.clear()
        epoch = Epoch(manifest, [payload for payloads in by_shard for payload in payloads])
        intact = [_checksum(payloads) for payloads in by_shard] == manifest["checksums"]
        usable = intact and (epoch.is_base or epoch.number == self._expected)
        self._expected = epoch.number + 1 if usable else None
        return epoch if usable else None


def _checksum(payloads: list[bytes]) -> int:
    crc = 0
    for payload in payloads:
        crc = zlib.crc32(payload, crc)
    return crc


def _decode(payload: bytes) -> Part:
    # The library reads metadata from files only.
    about = json.loads(payload[8 : 8 + int.from_bytes(payload[:8], "little")])["__metadata__"]
    return Part(about["kind"], int(about["index"]), load(payload))
