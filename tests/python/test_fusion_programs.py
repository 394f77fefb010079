"""Random programs give the same fused and unfused. `python -m programs` runs more of them."""

import pytest

import serrate
from programs import drafting, expressions, trial


def faults(seeds, place, variants=None):
    return "\n\n".join(filter(None, (trial.fault(seed, place, variants) for seed in seeds)))


def test_random_programs(fusing):
    seeds = {"cpu": range(100), "device-on-host": range(100, 150), "cuda": range(150, 190)}
    assert not faults(seeds[fusing.name], fusing.name)
    report = serrate.fusion_report()
    assert report.operations > sum(place.calls for place in report.places if place.fell_back)


@pytest.mark.parametrize("variant", list(trial.VARIANTS)[1:])
def test_each_pass_off_and_small_morsels(fusing, variant):
    first = 200 + 6 * list(trial.VARIANTS).index(variant)
    assert not faults(range(first, first + 6), fusing.name, [variant])
    assert serrate.fusion_report().runs > 0


def test_plans_that_are_narrowed_wherever_they_can_be(fusing):
    assert not faults(range(300, 340), fusing.name, ["always-narrow"])


def test_the_programs_have_every_operation():
    serrate.install()
    drawn = set()
    for seed in range(100):
        drawn |= drafting.draft(seed, "cpu").operations
        if drawn >= set(expressions.TEMPLATES):
            break
    assert drawn >= set(expressions.TEMPLATES)
