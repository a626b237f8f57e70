"""The client against a server that fails in each way on cue, and otherwise repeats a real sample."""

import json
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import torch

import dewpoint
from dewpoint.buffers import Buffers


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        server = self.server
        self.rfile.read(int(self.headers["Content-Length"]))
        server.seen.append((self.client_address[1], self.headers["Authorization"]))
        cue = server.cues.pop(0) if server.cues else "well"
        if cue == "stall":
            self.close_connection = server.ended.wait(30)
            return
        code, pause = cue if isinstance(cue, tuple) else (200, 0)
        body = server.sample if code == 200 else b"not now\n"
        self.send_response(code)
        self.send_header("Retry-After", str(pause))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-10] if cue == "cut short" else body)
        self.close_connection = cue in ("cut short", "hang up")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(filled):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        with urllib.request.urlopen(f"{filled.url}sample", json.dumps({"ids": ["ítem 1"]}).encode()) as reply:
            server.sample = reply.read()
        server.url, server.seen, server.cues = f"http://127.0.0.1:{server.server_port}", [], []
        server.ended = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.ended.set()
        server.shutdown()


def seeds(client):
    return client.neighbourhoods(["ítem 1"])["item"].seed_ids


def test_one_connection_serves_until_the_service_closes_it(server, monkeypatch, caplog):
    monkeypatch.setenv("DEWPOINT_HTTP_TOKEN", "sesame\n")
    server.cues = ["well", "well", "hang up"]
    with dewpoint.Client(server.url) as client:
        assert [seeds(client) for _ in range(5)] == [["ítem 1"]] * 5
    ports, tokens = zip(*server.seen, strict=True)
    assert [ports.count(port) for port in dict.fromkeys(ports)] == [3, 2]
    assert set(tokens) == {"Bearer sesame"}
    assert not caplog.text


def test_a_busy_service_is_asked_again_at_its_own_pace(server):
    with dewpoint.Client(server.url, timeout=5) as client:
        server.cues, start = [(503, 0), (429, 2), "cut short"], time.monotonic()
        assert seeds(client) == ["ítem 1"]
        assert time.monotonic() - start >= 2
        assert len(server.seen) == 4

        server.cues = [(503, 0), (503, 0)]
        assert next(iter(client.batches(endless=True, ahead=1)))["item"].seed_ids == ["ítem 1"]


def test_waiting_is_bounded_and_a_refusal_is_final(server):
    server.cues = [(503, 60), (401, 0)]
    with dewpoint.Client(server.url, timeout=5) as client:
        with pytest.raises(dewpoint.UnavailableError, match=r"/sample: not now \(HTTP 503\)"):
            seeds(client)
        with pytest.raises(dewpoint.ServiceError, match="set DEWPOINT_HTTP_TOKEN"):
            seeds(client)
    assert len(server.seen) == 2


def test_leaving_a_loop_breaks_off_a_stalled_request(server):
    server.cues = ["well", "stall"]
    with dewpoint.Client(server.url) as client:
        start = time.monotonic()
        for _ in client.batches(endless=True, ahead=1):
            while len(server.seen) < 2:
                time.sleep(0.01)
            break
        assert time.monotonic() - start < 5


@pytest.mark.parametrize("url, token", [("http://me:sesame@127.0.0.1", ""), ("http://127.0.0.1", "sesame\nseed")])
def test_no_error_repeats_a_secret(url, token):
    with pytest.raises(ValueError) as refused:
        dewpoint.Client(url, token=token)
    assert "sesame" not in str(refused.value)


def test_memory_is_used_again_only_when_no_tensor_views_it():
    buffers, size = Buffers(), 4 << 20
    first = buffers.take(size)
    address = first.ctypes.data
    first[:] = 0
    kept = torch.from_numpy(first[8:40].view(np.float32))[2:4].detach()
    del first
    second = buffers.take(size)
    second[:] = 255
    assert kept.tolist() == [0, 0]
    del kept
    assert buffers.take(size + 1000).ctypes.data == address
