import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import events
from model import Model, train
from retrain import better
from reviews import History, Review
from yelp import auroc_and_precision

CLIENT = Path(__file__).parents[1]


def test_the_example_scores_nodes_as_they_arrive_and_trains_again(filled, client):
    options = [filled.url, "--bootstrap", filled.bootstrap, "--steps", "30", "--every", "1"]
    new = [event for event in events(1, [700, 701]) if event["kind"] != "label"]
    with subprocess.Popen(
        ["timeout", "120", sys.executable, CLIENT / "examples/retrain.py", *options],
        env=os.environ | {"PYTHONPATH": str(CLIENT / "src"), "OMP_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        text=True,
    ) as example:
        try:
            assert "kept the new model, with a validation loss of 0." in example.stdout.readline()
            filled.produce([b"not JSON", *new])
            scores = (line.rsplit(" ", 1)[0] for line in example.stdout if line.startswith(" "))
            assert [next(scores), next(scores)] == ["  ítem 700: green", "  ítem 701: blue"]
            assert example.stdout.readline().startswith("epoch")
        finally:
            example.terminate()
            client.wait_for(*filled.produce(event | {"op": "delete"} for event in new))


def test_the_better_model_is_kept_whether_it_is_new_or_not(client):
    torch.manual_seed(0)
    trained, untrained = train(client.snapshot(), steps=30), Model(client.snapshot()).eval()
    assert better(client, untrained, trained)[0] is better(client, trained, untrained)[0] is trained


def test_the_features_of_a_review_are_from_its_past():
    reviews = [Review(str(day), "u", "p", day, day == 2, date(2014, 1, day), "train") for day in (1, 2, 4)]
    nodes = {event["id"]: event["features"] for event in History().events(reviews) if event["kind"] == "node"}
    assert nodes["1"] == [1, 0, 0, 0, 0, 0, 0]
    assert nodes["4"] == pytest.approx([0, 0, 0, 1, 0, np.log(4), np.log(3)])
    assert nodes["p"] == pytest.approx([np.log(3), 7 / 3])


def test_auroc_and_average_precision_with_a_tie():
    scores, spam = np.array([0.9, 0.5, 0.5, 0.1]), np.array([True, True, False, False])
    assert auroc_and_precision(scores, spam) == pytest.approx((87.5, 100 * (1 + 2 / 3) / 2))
