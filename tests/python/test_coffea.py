"""Coffea's events, methods and executors, and uproot's reading."""

import collections
import os
import runpy
import subprocess
import sys
import threading
from pathlib import Path

import awkward as ak
import numpy as np
import pytest

import serrate
from programs.drafting import describe
from programs.trial import alike
from serrate.fusion import active

nanoevents = pytest.importorskip("coffea.nanoevents")
uproot = pytest.importorskip("uproot")

EXAMPLE = Path(__file__).parents[2] / "examples/coffea/dimuons.py"
SHARED = os.environ.get("SERRATE_SHARED")


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(EXAMPLE))


@pytest.fixture(scope="module")
def root_file(example, tmp_path_factory):
    path = tmp_path_factory.mktemp("coffea") / "events.root"
    example["write_events"](path, 2 * example["BASKET_EVENTS"])
    return path


@pytest.fixture
def read(example, root_file):
    def events(**options):
        files, schema = {str(root_file): "Events"}, example["Schema"]
        return nanoevents.NanoEventsFactory.from_root(files, schemaclass=schema, **options).events()

    return events


@pytest.mark.parametrize("mode", ["eager", "virtual"])
@pytest.mark.parametrize(
    "expression",
    [
        "e.Jet.delta_r(ak.firsts(e.Muon))",
        "e.Jet.metric_table(e.Muon)",
        "e.Jet.nearest(e.Muon, threshold=1).pt",
        "e.Muon.matched_jet.pt, e.Muon[e.Muon.pt > 30].matched_jet.eta",
        "e.Jet.sum().mass, (ak.firsts(e.Muon) + ak.firsts(e.Muon[:, 1:])).charge",
    ],
)
def test_its_methods_are_fused(read, mode, expression):
    def values():
        return eval(f"[{expression}]", {"ak": ak, "e": events})

    events = read(mode=mode, entry_stop=300)
    serrate.install()
    serrate.fusion_report(reset=True)
    fused, unfused = serrate.fuse(values)(), values()
    assert alike(describe(fused), describe(unfused), True)
    report = serrate.fusion_report()
    assert report.operations > 0
    assert not [place.reason for place in report.places if place.fell_back]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_scope_reads_what_it_needs_once(read, threads):
    serrate.set_num_threads(threads)
    events = read(access_log=(log := []))
    with serrate.fuse():
        jets = events.Jet[abs(events.Jet.eta) < 1]
        unread = jets.mass * 2
        counts = [len(ak.flatten(jets[jets.pt > least])) for least in (20, 40)]
        del unread, jets
    assert counts[0] > counts[1] > 0
    reads = collections.Counter(entry.branch for entry in log)
    assert reads == {"nJet": 1, "Jet_eta": 1, "Jet_pt": 1}


@pytest.mark.parametrize("threads", [1, 3])
def test_columns_are_read_side_by_side_and_outside_the_scope(read, threads):
    readers = {}

    class Log(list):
        def append(self, entry):
            readers[entry.branch] = threading.current_thread(), active.current()

    serrate.set_num_threads(threads)
    events = read(access_log=Log())
    with serrate.fuse():
        assert len(ak.flatten(events.Jet.pt[abs(events.Jet.eta) < events.Jet.phi])) > 0
    for thread, scope in readers["Jet_eta"], readers["Jet_phi"]:
        assert (thread is not threading.current_thread()) == (threads > 1)
        assert scope is None


@pytest.fixture
def inflations(monkeypatch):
    """The threads that have called libdeflate."""
    deflate, threads = pytest.importorskip("deflate"), []
    inflate = deflate.zlib_decompress

    def noted(*arguments):
        threads.append(threading.current_thread())
        return inflate(*arguments)

    monkeypatch.setattr(deflate, "zlib_decompress", noted)
    return threads


def jet_pt(path):
    with uproot.open(path) as file:
        return file["Events"]["Jet_pt"].array()


@pytest.mark.parametrize("threads", [1, 2])
def test_baskets_are_inflated_by_libdeflate_while_installed(root_file, inflations, threads):
    serrate.set_num_threads(threads)
    with serrate.enabled():
        quick = jet_pt(root_file)
    assert any(thread is not threading.current_thread() for thread in inflations) == (threads > 1)
    assert inflations
    inflations.clear()
    assert ak.array_equal(quick, jet_pt(root_file))
    assert not inflations


def test_the_users_choice_of_a_library_stands(root_file, inflations, monkeypatch):
    monkeypatch.setattr(uproot.ZLIB, "library", "zlib", raising=False)
    serrate.install()
    assert len(jet_pt(root_file)) > 0
    assert not inflations


def run_example(executor, *launcher, **environment):
    command = [sys.executable, *launcher, EXAMPLE, "--executor", executor]
    command += ["--events", "20000", "--chunk", "10000"]
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return [line for line in done.stdout.splitlines() if "GeV" in line], done.stderr


@pytest.fixture(scope="module")
def unfused_lines():
    lines, _ = run_example("iterative", SERRATE_FUSE="0")
    assert len(lines) == 3
    return lines


@pytest.mark.parametrize("executor", ["iterative", "futures", "dask"])
def test_each_executor_runs_a_fused_processor(unfused_lines, executor):
    lines, profile = run_example(executor, "-m", "serrate", "--profile")
    assert lines == unfused_lines
    assert "of the time in 2 scopes was fused" in profile


@pytest.mark.skipif(not SHARED, reason="SERRATE_SHARED is not set")
def test_real_analyses_fill_the_histograms_of_plain_awkward(tmp_path):
    ttbar, adl = (runpy.run_path(f"{SHARED}/analyses/{x}.py") for x in ("ttbar", "adl_coffea"))
    events, path = ttbar["load"](5000), adl["sample"](5000, tmp_path)

    def counts():
        histograms = list(ttbar["analyse"](events).values())
        for query in adl["QUERIES"].values():
            histograms += query(adl["read"](path, "virtual"))
        return np.concatenate([x.values(flow=True).ravel() for x in histograms]).tolist()

    plain = counts()
    assert serrate.fuse(counts)() == plain
    serrate.install()
    assert counts() == plain


@pytest.mark.parametrize("given", [lambda x: x, lambda x: ak.Array(x.layout.copy())])
def test_numba_takes_what_is_pending(given):
    @pytest.importorskip("numba").njit
    def total(lists):
        result = 0
        for items in lists:
            for item in items:
                result += item
        return result

    x = ak.Array([[1, 2], [], [3]])
    with serrate.fuse():
        doubled = given(x[x > 1] * 2)
        assert (total(doubled), (doubled + 1).tolist()) == (10, [[5], [], [7]])
