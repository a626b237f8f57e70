"""Times a refresh as a trainer sees it: from a change of 0.1% of a running service's edges to a retrained model.

It changes the graph, so run it on a service that exists for the purpose.
"""

from __future__ import annotations

import argparse
import json
import statistics
import time
from collections.abc import Iterator

import numpy as np
from confluent_kafka import Producer
from model import train

import dewpoint


def changes(whole: dewpoint.Graph, random: np.random.Generator) -> Iterator[dict[str, str]]:
    """Deletes random edges, and adds as many between the ends of others."""
    for (src, name, dst), index in whole.edge_index.items():
        picks = random.integers(index.shape[1], size=(0 if name.startswith("rev_") else index.shape[1] // 2000, 2))
        for one, other in picks:
            for op, last in (("delete", one), ("upsert", other)):
                ends = {"src": whole.ids[src][index[0, one]], "dst": whole.ids[dst][index[1, last]]}
                yield {"kind": "edge", "relation": name, "op": op} | ends


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the name in the config; the events topic must have one partition")
    parser.add_argument("graph", help="the graph that the service holds, as a graph file")
    parser.add_argument("--bootstrap", default="127.0.0.1:9092")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--steps", type=int, default=100, help="of training; 0 times the reader alone")
    args = parser.parse_args()

    whole, random = dewpoint.load(args.graph), np.random.default_rng(0)
    producer, topic = Producer({"bootstrap.servers": args.bootstrap}), f"{args.name}.events"
    snapshots = dewpoint.follow(args.name, args.bootstrap, timeout=600)
    next(snapshots)
    offsets: list[int] = []
    seconds: dict[str, list[float]] = {"to the snapshot": [], "of which in the reader": [], "to the model": []}
    for _ in range(args.rounds):
        events = [json.dumps(event) for event in changes(whole, random)]
        time.sleep(2)
        for event in events:
            producer.produce(topic, event, on_delivery=lambda _, message: offsets.append(message.offset()))
        producer.flush()
        start, used = time.perf_counter(), time.process_time()
        snapshot = next(graph for graph in snapshots if graph.metadata["offsets"][topic]["0"] > offsets[-1])
        seconds["to the snapshot"].append(time.perf_counter() - start)
        seconds["of which in the reader"].append(time.process_time() - used)
        if args.steps:
            train(snapshot, steps=args.steps)
            seconds["to the model"].append(time.perf_counter() - start)
    for name, values in seconds.items():
        if values:
            print(f"{name}: median {statistics.median(values):.2f} s", flush=True)
    if args.steps:
        start = time.perf_counter()
        train(whole, steps=args.steps)
        print(f"retraining on the whole graph: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
