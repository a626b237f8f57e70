import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import Service, events

import dewpoint
from dewpoint import stream


def written_by_java(service):
    out, members = service.folder / "snapshot.safetensors", service.folder / "members.csv"
    service.command("snapshot", "--caught-up", "--out", out, "--members", members)
    return dewpoint.load(out, members)


def assert_identical(found, expected):
    assert found.metadata == expected.metadata
    assert found.members == expected.members
    np.testing.assert_array_equal(found.y, expected.y, strict=True)
    for kind in ("x", "x_std", "x_mix", "size", "masks", "edge_index", "edge_weight", "edge_count", "degree"):
        assert list(getattr(found, kind)) == list(getattr(expected, kind))
        for key, values in getattr(expected, kind).items():
            np.testing.assert_array_equal(getattr(found, kind)[key], values, f"{kind} {key}", strict=True)


def test_gives_the_tensors_of_the_java_reader_through_deltas_bases_and_a_reset(service):
    def follow():
        return dewpoint.follow(service.name, service.bootstrap, members=True, timeout=60)

    def check():
        expected = written_by_java(service)
        assert_identical(next(early), expected)
        assert_identical(next(follow()), expected)
        return expected

    early = follow()
    assert not next(early).y.size
    service.send(events(0, range(400)))
    first = check()
    kept = first.x["item"].copy()

    # Several epochs pass, and the follower skips to the last.
    service.send(events(1, range(3)))
    service.send(event | {"op": "delete"} for event in events(0, range(5, 9)))
    assert check().epoch > first.epoch + 1
    np.testing.assert_array_equal(first.x["item"], kept)

    service.stop()
    service.start("--ratio", 0.1)
    service.send(events(2, range(400, 410)))
    assert len(check().y) < len(first.y)

    service.stop()
    service.command("reset")
    service.start("--method", "hgc-rc")
    assert check().lineage != first.lineage


def test_a_whole_graph_matches_the_snapshot_and_its_members(service):
    service.send(events(0, range(300)))
    small = written_by_java(service)
    path = service.folder / "whole.safetensors"
    service.command("export", "--out", path)
    whole = dewpoint.load(path)

    assert whole.to_pyg().metadata() == small.to_pyg().metadata()
    assert ("item", "rev_tagged", "tag") not in whole.edge_index
    for node_type, x in whole.x.items():
        means = small.membership(node_type, whole.ids[node_type]) @ x
        np.testing.assert_allclose(means, small.x[node_type], atol=1e-5)
    for relation, (_, dst) in whole.edge_index.items():
        np.testing.assert_allclose(np.bincount(dst, whole.edge_weight[relation])[dst], 1, rtol=1e-5)


def test_a_service_that_is_only_just_starting_is_waited_for(bootstrap, tmp_path, monkeypatch, caplog):
    late = Service("late", tmp_path, bootstrap)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(next, dewpoint.follow("late", bootstrap))
        while "no topic late.snapshots yet" not in caplog.text and not first.done():
            time.sleep(0.05)
        late.start()
        try:
            assert first.result(60).epoch == 1
        finally:
            late.stop()

    monkeypatch.setattr(stream, "TOPIC_PATIENCE_SECONDS", 0.5)
    with pytest.raises(dewpoint.NoTopicError, match=r"has no topic lat\.snapshots.*the services there are: .*late"):
        next(dewpoint.follow("lat", bootstrap))
    following = dewpoint.follow("late", bootstrap, timeout=3)
    with pytest.raises(TimeoutError, match="is the service running"):
        list(following)


def test_waiting_is_bounded(bootstrap, monkeypatch):
    with pytest.raises(TimeoutError, match=r"has no topic nobody\.snapshots"):
        next(dewpoint.follow("nobody", bootstrap, timeout=1))
    monkeypatch.setattr(stream, "BROKER_PATIENCE_SECONDS", 1)
    with pytest.raises(ConnectionError):
        next(dewpoint.follow("nobody", bootstrap, kafka={"security.protocol": "SSL"}))
