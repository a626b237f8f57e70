import json

from conftest import command

import dewpoint


def test_ids_that_look_like_formulas_are_read_back(tmp_path):
    ids = ["=1+1", "@SUM(A1)", "-1+1", "\t=1", "'=1+1", "'tis", "-5", "'-5", "7"]
    config, snapshot, members = tmp_path / "config.yaml", tmp_path / "snapshot", tmp_path / "members.csv"
    config.write_text("{name: t, nodes: {p: {features: 1}}, relations: {}, target: {type: p, classes: [a]}}")
    events = [{"kind": "node", "type": "p", "id": node, "features": [1]} for node in ids]
    events += [{"kind": "label", "id": node, "label": "a"} for node in ids]
    lines = "\n".join(map(json.dumps, events))
    command("condense", "-", "--config", config, "--out", snapshot, "--members", members, input=lines)
    assert "\np,'=1+1," in members.read_text()
    assert sorted(dewpoint.load(snapshot, members).members["p"]) == sorted(ids)
