"""Reads a safetensors file from a stream into one buffer, of which the tensors are views."""

from __future__ import annotations

import json
from http.client import HTTPResponse, IncompleteRead

import numpy as np

from dewpoint.buffers import Buffers, Bytes
from dewpoint.files import Tensors

# The limit of the safetensors format.
MAX_HEADER_BYTES = 100_000_000

DTYPES = {"F32": "<f4", "I64": "<i8", "I32": "<i4", "U8": "u1", "BOOL": "?"}


def receive(reply: HTTPResponse, buffers: Buffers, place: str) -> tuple[dict[str, str], Tensors]:
    """The metadata, and the tensors in the order of their names. The header gives the size, so chunks will do too."""
    length = int.from_bytes(_fill(reply, np.empty(8, np.uint8)).tobytes(), "little")
    if length > MAX_HEADER_BYTES:
        raise ValueError(f"{place}: the reply is not a safetensors file; is that a Dewpoint service?")
    header = json.loads(_fill(reply, np.empty(length, np.uint8)).tobytes())
    metadata = header.pop("__metadata__", {})
    body = _fill(reply, buffers.take(max((entry["data_offsets"][1] for entry in header.values()), default=0)))
    if reply.read():
        raise ValueError(f"{place}: the reply goes on after its last tensor")
    return metadata, {
        name: body[slice(*entry["data_offsets"])].view(DTYPES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in sorted(header.items())
        if entry["dtype"] in DTYPES
    }


def _fill(reply: HTTPResponse, buffer: Bytes) -> Bytes:
    rest = buffer.data
    while rest:
        count = reply.readinto(rest)
        if not count:
            raise IncompleteRead(b"", len(rest))
        rest = rest[count:]
    return buffer
