"""The Dask plugin, on a cluster of its own on loopback."""

import runpy
from pathlib import Path

import awkward as ak
import pytest

import serrate
from serrate import _threads

dak = pytest.importorskip("dask_awkward")
distributed = pytest.importorskip("distributed")
pytest.importorskip("pyarrow")

from serrate.dask import Plugin  # noqa: E402

EXAMPLE = runpy.run_path(str(Path(__file__).resolve().parents[2] / "examples/dask/jets.py"))


def on_workers(client, field):
    return [getattr(info, field) for info in client.run(serrate.info).values()]


def test_workers_serve_a_query_before_and_after_a_restart(tmp_path):
    EXAMPLE["write_events"](tmp_path, files=4, events=3000)
    expected = EXAMPLE["trijet_pt"](ak.from_parquet(tmp_path))

    with EXAMPLE["local_cluster"](2, 2) as cluster, distributed.Client(cluster) as client:

        def check_query():
            assert not any(sum(calls.values()) for calls in client.run(serrate.stats).values())
            assert on_workers(client, "threads") == [min(2, _threads.processors())] * 2
            for worker in client.nthreads():
                query = EXAMPLE["trijet_pt"](dak.from_parquet(str(tmp_path)))
                result = query.compute(workers=[worker])
                assert (result.type, result.tolist()) == (expected.type, expected.tolist())
                assert client.run(serrate.stats)[worker]["awkward_ListArray_combinations"] == 4

        assert on_workers(client, "installed") == [False, False]
        client.register_plugin(Plugin(fuse=False))
        check_query()
        client.restart()
        check_query()
        assert not serrate.info().installed

        client.register_plugin(Plugin(threads=5))
        assert on_workers(client, "threads") == [5, 5]
        assert on_workers(client, "installed") == [True, True]
        client.unregister_worker_plugin("serrate")
        assert on_workers(client, "threads") == [1, 1]
        assert on_workers(client, "installed") == [False, False]


def test_tasks_are_fused_and_report_their_errors(tmp_path):
    EXAMPLE["write_events"](tmp_path, files=2, events=3000)
    expected = EXAMPLE["trijet_pt"](ak.from_parquet(tmp_path))
    with EXAMPLE["local_cluster"](1, 2) as cluster, distributed.Client(cluster) as client:
        client.register_plugin(Plugin())
        events = dak.from_parquet(str(tmp_path))
        result = EXAMPLE["trijet_pt"](events).compute()
        assert (result.type, result.tolist()) == (expected.type, expected.tolist())
        [report] = client.run(serrate.fusion_report).values()
        assert report.operations > 10 * report.runs > 0
        assert not [place for place in report.places if place.fell_back]
        with pytest.raises(IndexError, match="index out of range"):
            client.submit(lambda: ak.Array([[1], []])[:, 0]).result()


def test_a_wrong_number_of_threads_is_refused_in_the_client():
    with pytest.raises(ValueError, match="must be from 1"):
        Plugin(threads=0)
