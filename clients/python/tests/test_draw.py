import json

import numpy as np
import pytest
import torch
from conftest import ROOT
from safetensors.numpy import save_file

import dewpoint

FIXTURE = json.loads((ROOT / "src/test/resources/draws.json").read_text())
DTYPES = {"F32": np.float32, "I64": np.int64, "U8": np.uint8, "BOOL": np.bool_}


@pytest.fixture
def data(tmp_path):
    tensors = {
        name: np.array(tensor["values"], DTYPES[tensor["dtype"]]).reshape(tensor["shape"])
        for name, tensor in FIXTURE["tensors"].items()
    }
    save_file(tensors, tmp_path / "snapshot", {"dewpoint": json.dumps(FIXTURE["metadata"])})
    torch.manual_seed(0)
    return dewpoint.load(tmp_path / "snapshot").to_pyg()


def figures(drawn):
    a, b = drawn["a"].row.numpy(), drawn["b"].row.numpy()
    links, reverses = drawn["link"].edge_index.numpy(), drawn["rev_link"].edge_index.numpy()
    degrees, x = np.bincount(links[1], minlength=len(b)), drawn["a"].x.numpy()[a == 0]
    return {
        "nodes of a": np.bincount(a),
        "nodes of b": np.bincount(b),
        "training nodes": np.bincount(a[drawn["a"].train_mask], minlength=3),
        "link by source and destination row": np.bincount(2 * a[links[0]] + b[links[1]]),
        "rev_link by source and destination row": np.bincount(3 * b[reverses[0]] + a[reverses[1]]),
        "most edges into a node of each row of b": [degrees[b == row].max() for row in range(2)],
        "edges that have their reverse": [np.isin(links[0] << 32 | links[1], reverses[1] << 32 | reverses[0]).sum()],
        "means, variances and covariance of the first row": [*x.mean(0), *x.var(0), np.cov(x.T)[0, 1]],
    }


def test_draws_have_the_distribution_of_the_fixture_that_java_is_held_to(data):
    drawn = [figures(dewpoint.Draw()(data)) for _ in range(200)]
    assert drawn[0].keys() == FIXTURE["expected"].keys()
    for name, expected in FIXTURE["expected"].items():
        errors = abs(np.mean([one[name] for one in drawn], 0) - expected)
        assert (errors <= np.sqrt(np.abs(expected)) * np.where(np.array(expected) > 8, 0.16, 0.04)).all(), name


def test_a_balanced_draw_trains_the_classes_alike(data):
    drawn = dewpoint.Draw(balanced=True)(data)["a"]
    assert drawn.y[drawn.train_mask].sum(0).tolist() == [512, 512]


def test_what_the_user_adds_by_row_follows_the_nodes_with_its_gradient(data):
    embeddings = torch.arange(3.0, requires_grad=True)
    data["a"].embedding = embeddings[:, None]
    drawn = dewpoint.Draw()(data)["a"]
    assert drawn.embedding[:, 0].tolist() == drawn.row.tolist()
    drawn.embedding.sum().backward()
    assert embeddings.grad.tolist() == [768, 256, 256]
    assert len(data["a"].x) == 3


def test_a_draw_may_be_held_to_one_node_a_row(data):
    drawn = dewpoint.Draw(grow=False)(data)
    assert drawn["a"].row.tolist() == [0, 1, 2]
    assert drawn["a"].train_mask.tolist() == [True, True, False]
    assert drawn["a"].num_members.tolist() == [6000, 2000, 2000]
