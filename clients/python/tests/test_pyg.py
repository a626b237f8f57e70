import numpy as np
import pytest
import torch
from conftest import ROOT, command
from model import micro_f1, predict, train
from torch_geometric.data import HeteroData

import dewpoint

DBLP = ROOT.parent / "shared/data/DBLP.zip"


@pytest.fixture
def awkward():
    torch.manual_seed(0)
    data = HeteroData()
    data["author"].x = torch.randn(60, 3).double()
    data["author"].y = torch.arange(60) % 4 - 1
    data["author"].val_mask = torch.arange(60) >= 50
    data["paper"].x = torch.eye(80).to_sparse()
    data["venue"].num_nodes = 5
    writes = torch.stack([torch.randint(60, (300,)), torch.randint(80, (300,))])
    data["paper", "rev_to", "author"].edge_index = writes.flip(0)[:, torch.randperm(300)]
    data["author", "to", "paper"].edge_index = writes
    data["paper", "to", "venue"].edge_index = torch.stack([torch.arange(80), torch.arange(80) % 5])
    data["venue", "to", "paper"].edge_index = data["paper", "to", "venue"].edge_index.flip(0)
    data["paper", "rev_cites", "paper"].edge_index = torch.tensor([[1], [2]])
    return data


@pytest.fixture
def snapshot(awkward, tmp_path):
    whole = dewpoint.from_pyg(awkward, tmp_path / "whole.safetensors", classes=["a", "b", "c"])
    out, members = tmp_path / "small.safetensors", tmp_path / "members.csv"
    command("condense", tmp_path / "whole.safetensors", "--ratio", 0.3, "--out", out, "--members", members)
    return whole, dewpoint.load(out, members)


def test_from_pyg_copes_with_repeated_names_reverses_and_featureless_types(snapshot):
    whole, small = snapshot
    forward = {name for _, name, _ in whole.edge_index if not name.startswith("rev_")}
    assert forward == {"author_to_paper", "paper_to_venue", "paper_rev_cites_paper"}
    assert list(whole.edge_index) == list(small.edge_index)
    assert whole.masks["train"].sum() == small.size["author"][small.masks["train"]].sum() == 37
    codes = small.membership("venue", whole.ids["venue"]) @ whole.x["venue"]
    np.testing.assert_allclose(codes, small.x["venue"], atol=1e-6)


def test_what_cannot_be_read_or_written_is_refused_by_name(awkward, tmp_path):
    path = tmp_path / "graph.safetensors"
    with pytest.raises(ValueError, match="3 classes, and 2 are named"):
        dewpoint.from_pyg(awkward, path, classes=["a", "b"])
    awkward["paper"].y = torch.rand(80)
    with pytest.raises(ValueError, match="target must be one of"):
        dewpoint.from_pyg(awkward, path)
    with pytest.raises(ValueError, match="class numbers"):
        dewpoint.from_pyg(awkward, path, target="paper")
    assert not path.exists()
    path.write_text("nonsense")
    with pytest.raises(ValueError, match="not a safetensors file"):
        dewpoint.load(path)


def test_draws_have_the_means_deviations_degrees_and_weights_of_the_snapshot(snapshot):
    _, small = snapshot
    data, relation = small.to_pyg(), ("author", "author_to_paper", "paper")
    draws = [dewpoint.Draw(grow=False)(data) for _ in range(1500)]
    x = torch.stack([draw["author"].x for draw in draws])
    np.testing.assert_allclose(x.mean(0), small.x["author"], atol=0.15)
    np.testing.assert_allclose(x.std(0), small.x_std["author"], atol=0.15)

    src, dst = torch.cat([draw[relation].edge_index for draw in draws], 1).numpy()
    counts = np.zeros((len(small.x["paper"]), len(small.x["author"])))
    np.add.at(counts, (dst, src), 1 / len(draws))
    np.testing.assert_allclose(counts.sum(1), small.degree[relation], atol=0.06)
    kept_src, kept_dst = small.edge_index[relation]
    expected = small.edge_weight[relation] * small.degree[relation][kept_dst]
    np.testing.assert_allclose(counts[kept_dst, kept_src], expected, atol=0.12)


@pytest.mark.skipif(not DBLP.exists(), reason=f"the benchmark's DBLP.zip is not at {DBLP}")
@pytest.mark.parametrize("weighted", [True, False], ids=["GraphConv", "SAGEConv"])
def test_a_model_trained_on_a_snapshot_of_dblp_is_within_two_points(weighted, tmp_path):
    graphs = {}
    for name in ("export", "condense"):
        command(name, DBLP, "--out", tmp_path / name)
        graphs[name] = dewpoint.load(tmp_path / name)

    def score(name, seed):
        torch.manual_seed(seed)
        return micro_f1(predict(train(graphs[name], weighted), graphs["export"]), graphs["export"], "test")

    whole, small = score("export", 0), np.mean([score("condense", seed) for seed in range(2)])
    print(f"whole {whole:.1f}, snapshot {small:.1f}")
    assert small >= max(whole - 2, 85)
