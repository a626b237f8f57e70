"""Follows a service, retrains a PyG model on each snapshot, and predicts for nodes of the live graph."""

from __future__ import annotations

import argparse
import itertools
import subprocess
import tempfile
import time
from pathlib import Path

from model import micro_f1, predict, train

import dewpoint


def live_graph(args: argparse.Namespace) -> dewpoint.Graph:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.safetensors")
        command = [args.dewpoint, "export", args.config, "--bootstrap", args.bootstrap, "--out", path]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return dewpoint.load(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the name in the config")
    parser.add_argument("config", help="the service's config")
    parser.add_argument("--ids", nargs="*", help="the nodes to predict for (default: the last three)")
    parser.add_argument("--rounds", type=int, help="stop after this many models")
    parser.add_argument("--bootstrap", default="127.0.0.1:9092")
    parser.add_argument("--dewpoint", default="./dewpoint", help="the launcher")
    args = parser.parse_args()

    trainable = (graph for graph in dewpoint.follow(args.name, args.bootstrap) if graph.masks["train"].any())
    for snapshot in itertools.islice(trainable, args.rounds):
        start = time.perf_counter()
        model = train(snapshot)
        seconds = time.perf_counter() - start
        whole = live_graph(args)
        predicted = predict(model, whole)
        print(f"epoch {snapshot.epoch}: trained in {seconds:.1f} s, micro-F1 {micro_f1(predicted, whole, 'val'):.1f}")
        rows = {node: row for row, node in enumerate(whole.ids[whole.target])}
        for node in args.ids or list(rows)[-3:]:
            names = itertools.compress(whole.classes, predicted[rows[node]]) if node in rows else ["no such node"]
            print(f"  {node}: {', '.join(names)}", flush=True)


if __name__ == "__main__":
    main()
