"""Keeps a PyG model fresh on a running service, and scores each target node as it arrives.

A round starts a model on the newest snapshot and goes on with live batches. That model takes over if it does better
on live validation nodes than the one in use. Meanwhile the one in use scores the nodes that come on the events topic.
"""

from __future__ import annotations

import argparse
import copy
import json
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from typing import Any

import torch
from confluent_kafka import Consumer, KafkaException, TopicPartition
from model import Model, fit, train

import dewpoint

VALIDATION_BATCHES = 8
MAX_RECORDS = 10_000


def go_on(client: dewpoint.Client, model: Model, steps: int, seed: int | None = None) -> Model:
    """A copy of the model, trained further on live batches."""
    return fit(copy.deepcopy(model), islice(client.batches("train", endless=True, seed=seed), steps))


def better(
    client: dewpoint.Client, new: Model, in_use: Model | None, seed: int | None = None
) -> tuple[Model, float | None]:
    """The one with the lower loss on the same validation nodes, and that loss. Without such nodes, the new one."""
    models = [new] if in_use is None else [new, in_use]
    totals, seeds = torch.zeros(len(models)), 0
    with torch.no_grad():
        for batch in islice(client.batches("val", seed=seed), VALIDATION_BATCHES):
            count = batch[new.target].batch_size
            totals += count * torch.stack([model.loss(batch, "val") for model in models])
            seeds += count
    return (models[int(totals.argmin())], float(totals.min()) / seeds) if seeds else (new, None)


def retrain(client: dewpoint.Client, in_use: Model | None, steps: int) -> Model:
    start = time.perf_counter()
    while not (snapshot := client.snapshot()).masks["train"].any():
        time.sleep(1)
    kept, loss = better(client, go_on(client, train(snapshot, steps=steps), steps), in_use)
    print(
        f"epoch {snapshot.epoch}: trained in {time.perf_counter() - start:.1f} s; "
        f"kept the {'old' if kept is in_use else 'new'} model, "
        + ("as there are no validation nodes" if loss is None else f"with a validation loss of {loss:.3f}"),
        flush=True,
    )
    return kept


def score(client: dewpoint.Client, model: Model, ids: Iterable[str], classes: list[str]) -> None:
    batch = client.neighbourhoods(ids)
    for node, shares in zip(batch[model.target].seed_ids, model.probabilities(batch), strict=True):
        print(f"  {node}: {classes[int(shares.argmax())]} {shares.max():.2f}", flush=True)


def from_now(topic: str, bootstrap: str) -> Any:
    """A consumer of what comes after this call."""
    consumer = Consumer({"bootstrap.servers": bootstrap, "group.id": "dewpoint-scorer", "enable.auto.commit": False})
    partitions = [TopicPartition(topic, number) for number in consumer.list_topics(topic, 30).topics[topic].partitions]
    consumer.assign([TopicPartition(topic, at.partition, consumer.get_watermark_offsets(at)[1]) for at in partitions])
    return consumer


def arrivals(client: dewpoint.Client, consumer: Any, target: str) -> list[str]:
    """The target nodes among the next events, once the service has those events."""
    ids, last = [], {}
    for record in consumer.consume(MAX_RECORDS, timeout=0.1):
        if record.error():
            raise KafkaException(record.error())
        last[record.topic(), record.partition()] = record.offset()
        try:
            event = json.loads(record.value() or "null")
        except ValueError:
            continue  # The service rejects it, and says why.
        match event:
            case {"kind": "node", "type": kind, "id": str() | int()} if kind == target and event.get("op") != "delete":
                ids.append(event["id"])
    for (topic, partition), offset in last.items():
        client.wait_for(topic, partition, offset)
    return ids


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", nargs="?", default="http://127.0.0.1:8080", help="the service's address")
    parser.add_argument("--bootstrap", default="127.0.0.1:9092")
    parser.add_argument("--steps", type=int, default=100, help="on the snapshot, and again on live batches")
    parser.add_argument("--every", type=float, default=30, help="seconds from one round to the next")
    args = parser.parse_args()

    with ThreadPoolExecutor(1) as background, dewpoint.Client(args.url) as client:
        classes = client.snapshot().classes
        with closing(from_now(f"{client.status()['name']}.events", args.bootstrap)) as consumer:
            model = retrain(client, None, args.steps)
            training, due = None, time.monotonic() + args.every
            while True:
                if training is None and time.monotonic() > due:
                    training, due = background.submit(retrain, client, model, args.steps), time.monotonic() + args.every
                elif training is not None and training.done():
                    model, training = training.result(), None
                if ids := arrivals(client, consumer, model.target):
                    score(client, model, ids, classes)


if __name__ == "__main__":
    main()
