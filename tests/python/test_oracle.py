"""A few seeds of the oracle. `python -m oracle` runs many."""

import pytest

import serrate
from oracle import trial
from oracle.calls import OPERATIONS
from serrate import _repairs

SEEDS = range(100)


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_means_the_same_in_every_layout(backend, name):
    faults = [found for seed in SEEDS if (found := trial.fault(name, seed, backend.name))]
    assert not faults, min(faults, key=len)


@pytest.mark.parametrize("name", ["nested_mask", "argsort", "where", "drop_none", "pad_none"])
def test_the_oracle_finds_faults_without_the_repairs(monkeypatch, name):
    monkeypatch.setattr(_repairs, "needed", lambda: ())
    serrate.install()
    assert any(trial.fault(name, seed) for seed in range(300))
