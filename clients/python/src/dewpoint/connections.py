"""HTTP to one service, over connections that are kept open."""

from __future__ import annotations

import logging
import os
import socket
import ssl
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import TypeVar
from urllib.parse import urlsplit

_LOG = logging.getLogger(__name__)

T = TypeVar("T")

USUAL_PAUSE_SECONDS = 1.0
MAX_CAUSE_BYTES = 2000


class ServiceError(OSError):
    """The service refused a request, and asking again would not help. `status` is that of HTTP."""

    status = 0


class UnavailableError(ConnectionError):
    """The service did not answer, or asked to wait: it is starting, restoring, rebalancing or at its limit."""

    pause = USUAL_PAUSE_SECONDS


@dataclass(frozen=True)
class Endpoint:
    url: str
    token: str = field(repr=False)
    timeout: float

    def __post_init__(self) -> None:
        parts = urlsplit(self.url)
        if "@" in self.url:
            raise ValueError("the URL may not hold a user or a password; pass the token as token=")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(f"expected a URL such as http://127.0.0.1:8080, and got {self.url!r}")
        # The error of http.client would repeat the token.
        if not self.token.isprintable():
            raise ValueError("the token has a line break or another control character")


class Connections:
    """Safe for any threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._parts = urlsplit(endpoint.url)
        self._headers: dict[str, str | bytes] = {"Content-Type": "application/json"}
        if endpoint.token:
            self._headers["Authorization"] = f"Bearer {endpoint.token}".encode()
        self._lock = threading.Lock()
        # By process, as a forked one would otherwise read its parent's replies.
        self._idle: dict[int, list[HTTPConnection]] = defaultdict(list)
        self._busy: set[socket.socket] = set()
        self._closed = False

    def ask(self, path: str, body: bytes | None, read: Callable[[HTTPResponse], T]) -> T:
        """One attempt: a POST if there is a body, and otherwise a GET."""
        with self._lock:
            idle = self._idle[os.getpid()]
            kept = idle.pop() if idle else None
        try:
            if kept is not None:
                # The service closes connections that have been idle, which shows only now.
                with suppress(BrokenPipeError, ConnectionResetError, ConnectionAbortedError, ssl.SSLEOFError):
                    return self._exchange(kept, path, body, read)
            return self._exchange(self._connect(), path, body, read)
        except (ServiceError, UnavailableError):
            raise
        except (socket.gaierror, ssl.SSLCertVerificationError) as error:
            raise ConnectionError(f"{self._endpoint.url}: {error}") from error
        except (OSError, HTTPException) as error:
            raise UnavailableError(f"{self._endpoint.url}{path}: no whole answer came ({error!r})") from error

    def close(self) -> None:
        """Also breaks off the requests that are under way."""
        with self._lock:
            self._closed = True
            for connection in self._idle.pop(os.getpid(), []):
                connection.close()
            for busy in self._busy:
                with suppress(OSError):
                    busy.shutdown(socket.SHUT_RDWR)

    def _connect(self) -> HTTPConnection:
        self._check_open()
        kind = HTTPSConnection if self._parts.scheme == "https" else HTTPConnection
        connection = kind(self._parts.netloc, timeout=self._endpoint.timeout)
        # This sets TCP_NODELAY too.
        connection.connect()
        return connection

    def _exchange(
        self, connection: HTTPConnection, path: str, body: bytes | None, read: Callable[[HTTPResponse], T]
    ) -> T:
        line, reusable = connection.sock, False
        try:
            with self._lock:
                self._check_open()
                self._busy.add(line)
            connection.request("GET" if body is None else "POST", self._parts.path + path, body, self._headers)
            with connection.getresponse() as reply:
                if reply.status != 200:
                    raise _refusal(self._endpoint.url + path, reply)
                result = read(reply)
                reusable = not reply.will_close
                return result
        finally:
            with self._lock:
                self._busy.discard(line)
                if reusable and not self._closed:
                    self._idle[os.getpid()].append(connection)
                else:
                    connection.close()

    def _check_open(self) -> None:
        if self._closed:
            raise ValueError("the client is closed")


def patiently(attempt: Callable[[], T], seconds: float, first: Callable[[], T] | None = None) -> T:
    """Tries again while the service is unavailable, at the pace it asks for. `first` replaces the first attempt."""
    deadline, warned = time.monotonic() + seconds, False
    call = first or attempt
    while True:
        try:
            return call()
        except UnavailableError as error:
            if time.monotonic() + error.pause > deadline:
                raise
            if not warned:
                _LOG.warning("%s; trying again for up to %g s", error, seconds)
            time.sleep(error.pause)
        call, warned = attempt, True


def _refusal(place: str, reply: HTTPResponse) -> OSError:
    cause = " ".join(reply.read(MAX_CAUSE_BYTES).decode(errors="replace").split())
    message = f"{place}: {cause or reply.reason} (HTTP {reply.status})"
    # 502 and 504 are a proxy's words for a service that is away.
    if reply.status in (429, 502, 503, 504):
        unavailable = UnavailableError(message)
        if (after := reply.getheader("Retry-After", "")).isdecimal():
            unavailable.pause = int(after)
        return unavailable
    refused = ServiceError(message + ("; pass token=, or set DEWPOINT_HTTP_TOKEN" if reply.status == 401 else ""))
    refused.status = reply.status
    return refused
