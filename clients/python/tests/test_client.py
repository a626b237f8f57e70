import json
import threading
import urllib.request
from itertools import islice

import numpy as np
import pytest
import torch
from conftest import events
from model import Model

import dewpoint


def ids_of(split):
    return {event["id"] for event in events(0, range(600)) if event.get("split") == split}


def seeds_of(batches):
    return [node for batch in batches for node in batch["item"].seed_ids]


def fetching_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("dewpoint")]


def test_each_pass_gives_every_node_of_the_split_once_with_its_label(client):
    loader = client.batches("val", 32, seed=1)
    first, second = list(loader), list(loader)
    assert sorted(seeds_of(first)) == sorted(seeds_of(second)) == sorted(ids_of("val"))
    assert seeds_of(first) != seeds_of(second)
    assert seeds_of(first) == seeds_of(client.batches("val", 32, seed=1))
    assert {batch["item"].batch_size for batch in first[:-1]} == {32}
    for items in (batch["item"] for batch in first):
        assert items.y[: items.batch_size].argmax(1).tolist() == [int(node[5:]) % 3 for node in items.seed_ids]
        assert items.val_mask.nonzero().flatten().tolist() == list(range(items.batch_size))

    assert [batch["item"].batch_size for batch in client.batches("val", len(ids_of("val")))] == [len(ids_of("val"))]
    assert not list(client.batches("test"))


def test_endless_batches_outlast_the_split_and_their_threads_end_with_the_loop(client):
    batches = list(islice(client.batches("train", 100, endless=True), 10))
    assert len({tuple(batch["item"].seed_ids) for batch in batches}) == 10
    assert set(seeds_of(batches)) <= ids_of("train")
    assert not fetching_threads()

    held = iter(client.batches("train", endless=True, balanced=True))
    next(held)
    assert fetching_threads()
    client.close()
    assert not fetching_threads()


@pytest.mark.parametrize("weighted", [True, False])
def test_one_model_gives_the_same_output_on_full_neighbourhoods_and_on_the_whole_graph(client, weighted):
    snapshot, whole = client.snapshot(), client.graph()
    model = Model(snapshot, weighted).eval()
    assert model(dewpoint.Draw()(snapshot.to_pyg())).isfinite().all()

    batch = client.neighbourhoods(["ítem 9", "nobody", "ítem 4", "ítem 9", np.int64(5)], [-1, -1])
    assert (batch["item"].seed_ids, batch["item"].batch_size) == (["ítem 9", "ítem 4"], 2)
    assert batch.missing == ["nobody", "5"]
    assert batch.metadata() == snapshot.to_pyg().metadata() == whole.to_pyg().metadata()
    rows = [whole.ids["item"].index(node) for node in batch["item"].seed_ids]
    torch.testing.assert_close(model(batch.to("cpu"))[:2], model(whole.to_pyg())[rows])
    assert model.probabilities(client.neighbourhoods(["nobody"])).shape == (0, 3)


def test_a_sample_is_the_same_from_the_client_and_from_a_file_and_keeps_its_own_reverses(client, filled, tmp_path):
    request = {"ids": ["ítem 3"], "fanout": [2], "seed": 1}
    with urllib.request.urlopen(f"{filled.url}sample", json.dumps(request).encode()) as reply:
        (tmp_path / "sample").write_bytes(reply.read())
    loaded, received = dewpoint.load(tmp_path / "sample"), client.sample(**request)
    batch = client.neighbourhoods(["ítem 3"], [2], seed=1, all_ids=True)
    assert loaded.ids == received.ids == batch.ids_dict
    assert loaded.ids["text"] == ["3"]
    assert loaded.edge_index["text", "describes", "item"].tolist() == [[0], [0]]
    assert not loaded.edge_index["item", "rev_describes", "text"].size
    for kind in ("x", "masks", "edge_index", "edge_weight"):
        np.testing.assert_equal(getattr(received, kind), getattr(loaded, kind))


def test_a_produced_record_is_in_the_samples_after_waiting_for_it(client, filled):
    node = {"kind": "node", "type": "item", "id": "new"}
    for value in range(5):
        epoch = client.wait_for(*filled.produce([node | {"features": [value] * 4}]))
        batch = client.neighbourhoods(["new"])
        assert batch["item"].x.tolist() == [[value] * 4]
        assert batch.epoch >= epoch
    topic, partition, offset = filled.produce([node | {"op": "delete"}])
    client.wait_for(topic, partition, offset)
    assert client.neighbourhoods(["new"]).missing == ["new"]
    with pytest.raises(TimeoutError, match=f"offset {offset + 1} of filled.events, partition 1, is not covered"):
        client.wait_for(topic, partition, offset + 1, timeout=0.2)


def test_mistakes_are_refused_with_their_cause(client):
    with pytest.raises(dewpoint.ServiceError, match=r"unknown split.*HTTP 400") as refused:
        list(client.batches("valid"))
    assert refused.value.status == 400
    with pytest.raises(ValueError, match="the split test has no nodes"):
        list(client.batches("test", endless=True))
    with pytest.raises(ValueError, match="need endless=True"):
        client.batches(balanced=True)
    with pytest.raises(TypeError, match="must be a list of ids"):
        client.neighbourhoods("ítem 1")
    with pytest.raises(ValueError, match="expected a URL"):
        dewpoint.Client("127.0.0.1:8080")
    assert not fetching_threads()
