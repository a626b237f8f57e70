"""Streams the YelpNYC reviews through a new service of topology/yelp.yaml, and scores each fortnight's new ones.

The models are those of retrain.py. A fortnight's labels are sent only after its reviews have been scored.
"""

from __future__ import annotations

import argparse
import itertools
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from confluent_kafka import KafkaException, Producer
from model import Model, train
from numpy.typing import NDArray
from retrain import better, go_on
from reviews import Event, History, Review, labels, read
from scipy.stats import rankdata, sem

import dewpoint

TOPIC = "yelp.events"
SPAM = 1
SCORED_AT_ONCE = 1024

# These many reviews of each fortnight are sent alone, to time the way from an event to its score.
TIMED = 4

ONCE, SNAPSHOTS, SAMPLES = "trained once", "retrained on snapshots", "retrained on snapshots and samples"


class Stream:
    def __init__(self, client: dewpoint.Client, bootstrap: str) -> None:
        self._client = client
        self._producer = Producer({"bootstrap.servers": bootstrap, "enable.idempotence": True})

    def send(self, events: Iterable[Event], wait: bool = True) -> None:
        reports: list[tuple[Any, Any]] = []
        for event in events:
            self._producer.produce(TOPIC, json.dumps(event), partition=0, on_delivery=lambda *one: reports.append(one))
        self._producer.flush()
        for error, _ in reports:
            if error:
                raise KafkaException(error)
        if wait and reports:
            self._client.wait_for(TOPIC, 0, reports[-1][1].offset())


def spam_scores(client: dewpoint.Client, models: Sequence[Model], reviews: Sequence[Review]) -> NDArray[np.float32]:
    """[models, reviews]. All models see the same neighbourhoods."""
    scores = []
    for start in range(0, len(reviews), SCORED_AT_ONCE):
        batch = client.neighbourhoods([review.id for review in reviews[start : start + SCORED_AT_ONCE]], seed=start)
        if batch.missing:
            raise LookupError(f"the service lacks the review {batch.missing[0]}")
        scores.append(torch.stack([model.probabilities(batch)[:, SPAM] for model in models]))
    return torch.cat(scores, 1).numpy()


def auroc_and_precision(scores: NDArray[np.float32], spam: NDArray[np.bool_]) -> tuple[float, float]:
    """In percent. Equal scores share a rank, and a threshold."""
    auroc = (rankdata(scores)[spam].mean() - (spam.sum() + 1) / 2) / (~spam).sum()
    precision = (rankdata(-scores[spam], "max") / rankdata(-scores, "max")[spam]).mean()
    return 100 * float(auroc), 100 * float(precision)


def fortnights(reviews: list[Review]) -> list[list[Review]]:
    """Counted back from the last day, so that the last one is whole."""
    last = reviews[-1].day
    return [list(group) for _, group in itertools.groupby(reviews, lambda review: (last - review.day).days // 14)]


def report(figures: dict[str, list[tuple[float, float]]], seconds: dict[str, list[float]]) -> None:
    once = np.array(figures[ONCE])
    for name, pairs in figures.items():
        gains = np.array(pairs) - once
        print(
            f"{name}: mean AUROC and average precision {np.mean(pairs, 0).round(1)}; against {ONCE} "
            f"{gains.mean(0).round(1)} +- {sem(gains).round(1)}, ahead in {(gains > 0).sum(0)} of {len(pairs)}"
        )
    for name, values in seconds.items():
        print(f"{name}: median {np.median(values):.3f} s, longest {max(values):.3f} s, of {len(values)}")
    print(f"processor time of this script: {time.process_time():.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="gzipped lines of user, place, stars, label and date")
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    parser.add_argument("--bootstrap", default="127.0.0.1:9092")
    parser.add_argument("--fortnights", type=int, default=26, help="how many of the last ones are scored")
    parser.add_argument("--steps", type=int, default=100, help="on the snapshot, and again on live batches")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)

    client, history = dewpoint.Client(args.url, timeout=600), History()
    if any(client.snapshot().metadata["nodes"].values()):
        parser.error("the service must start empty, or it would know the future")
    stream, periods = Stream(client, args.bootstrap), fortnights(read(args.reviews))
    for reviews in periods[: -args.fortnights]:
        stream.send(itertools.chain(history.events(reviews), labels(reviews)), reviews is periods[-args.fortnights - 1])

    models: dict[str, Model] = {}
    figures: dict[str, list[tuple[float, float]]] = defaultdict(list)
    seconds: dict[str, list[float]] = defaultdict(list)
    for seed, reviews in enumerate(periods[-args.fortnights :], 1000 * args.seed):
        start, snapshot = time.perf_counter(), client.snapshot()
        models[SNAPSHOTS] = train(snapshot, steps=args.steps)
        seconds["training on the snapshot"].append(time.perf_counter() - start)
        new = go_on(client, models[SNAPSHOTS], args.steps, seed)
        models[SAMPLES], _ = better(client, new, models.get(SAMPLES), seed)
        seconds["a whole round of training"].append(time.perf_counter() - start)
        models.setdefault(ONCE, new)

        for review in reviews[:TIMED]:
            start = time.perf_counter()
            stream.send(history.events([review]))
            spam_scores(client, [models[SAMPLES]], [review])
            seconds["from one review to its score"].append(time.perf_counter() - start)
        start = time.perf_counter()
        stream.send(history.events(reviews[TIMED:]))
        scores = spam_scores(client, list(models.values()), reviews)
        seconds["from a fortnight's reviews to all their scores"].append(time.perf_counter() - start)

        spam = np.array([review.spam for review in reviews])
        for name, of_model in zip(models, scores, strict=True):
            figures[name].append(auroc_and_precision(of_model, spam))
        print(
            f"{reviews[0].day} to {reviews[-1].day}: {len(reviews)} reviews, {spam.sum()} spam; "
            f"{snapshot.metadata['nodes']} in {sum(map(len, snapshot.x.values()))} rows; "
            f"kept the {'new' if models[SAMPLES] is new else 'old'} model; "
            + ", ".join(f"{name} {pairs[-1][0]:.1f} / {pairs[-1][1]:.1f}" for name, pairs in figures.items()),
            flush=True,
        )
        stream.send(labels(reviews))
    report(figures, seconds)


if __name__ == "__main__":
    main()
