"""The ADL benchmark queries on real events. They skip without adl.py and its data."""

import importlib.util
import os
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
from awkward import _kernels as awkward_kernels

import serrate

SHARED = os.environ.get("SERRATE_SHARED")

# The count and the sum of each query's values, from a loop over the events in float64.
STORED_EVENTS = {
    1: (200, 7488.337515),
    2: (537, 16785.617188),
    3: (132, 4630.984375),
    4: (24, 1431.534550),
    5: (0, 0),
    6: (176, 4039.834372),
    7: (200, 5883.390625),
    8: (1, 121.044624),
}
WITH_DIMUONS = {5: (30, 962.485389), 7: (200, 6932.343750), 8: (78, 3014.953919)}


@pytest.fixture(scope="module")
def adl():
    if not SHARED:
        pytest.skip("SERRATE_SHARED is not set")
    spec = importlib.util.spec_from_file_location("adl", Path(SHARED, "adl.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def without_awkwards_kernels(monkeypatch):
    def refuse(kernel, *_):
        pytest.fail(f"awkward ran {kernel}")

    for kind in {"NumpyKernel", "CupyKernel", "CudaComputeKernel"} & vars(awkward_kernels).keys():
        monkeypatch.setattr(getattr(awkward_kernels, kind), "__call__", refuse)


def count_and_sum(values):
    values = ak.to_numpy(ak.to_backend(values, "cpu"), allow_missing=False)
    return len(values), values.sum(dtype=np.float64)


def check_queries(adl, events, expected, backend):
    for number, (count, total) in expected.items():
        result = adl.QUERIES[number](backend.array(events))
        adl.synchronize(backend.name)
        assert count_and_sum(result) == (count, pytest.approx(total, rel=1e-6)), f"Q{number}"


@pytest.mark.usefixtures("without_awkwards_kernels")
def test_the_stored_events(adl, tuned):
    events = adl.load(0)
    check_queries(adl, events, STORED_EVENTS, tuned)
    muons = adl.collection("dimuon", "Muon", np.arange(200))
    check_queries(adl, ak.with_field(events, muons, "Muon"), WITH_DIMUONS, tuned)


@pytest.fixture(scope="module")
def many_events(adl):
    """Resampled events, and what plain awkward counts in them on the CPU."""
    serrate.uninstall()
    events = adl.load(int(os.environ.get("SERRATE_ADL_EVENTS", "20000")), muons="dimuon")
    return events, {number: len(query(events)) for number, query in adl.QUERIES.items()}


@pytest.mark.usefixtures("without_awkwards_kernels")
def test_many_events_give_the_counts_of_plain_awkward(adl, many_events, backend):
    events, counts = many_events
    events, before = backend.array(events), backend.calls()
    assert {number: len(query(events)) for number, query in adl.QUERIES.items()} == counts
    assert backend.calls() > before


def test_fused_queries_give_the_unfused_values(adl, many_events, fusing):
    events = fusing.array(many_events[0])
    for number, query in adl.QUERIES.items():
        fused, unfused = (ak.to_numpy(run(events)) for run in (serrate.fuse(query), query))
        np.testing.assert_allclose(fused, unfused, rtol=2e-3 * fusing.is_device, err_msg=number)
    assert not [place for place in serrate.fusion_report().places if place.fell_back]
