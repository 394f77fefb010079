"""Each operation of docs/fusion.md is recorded, and none falls back."""

import awkward as ak
import numpy as np
import pytest

import serrate
from programs.drafting import describe
from programs.expressions import REDUCERS
from programs.trial import alike

ARRAYS = {
    "lists": ak.Array([[3.0, 1.0, 2.0], [5.0], [0.5, 4.0]]),
    "deep": ak.Array([[[3, 1], [2]], [[5]], [[0, 4, 4], [7]]]),
    "regular": ak.to_regular([[[3.0, 1.0]], [[5.0, 2.0], [1.0, 1.0]], [[0.5, 4.0]]], axis=2),
    "missing": ak.Array([[3.0, None, 2.0], [5.0], [None, 4.0]]),
}

EXPRESSIONS = f"""
np.sin(x) * 2 + flat
ak.where(x > 2, x, -1)
ak.values_astype(x, np.float32)
ak.nan_to_num(x / 2)
ak.isclose(x, x * x)
ak.zeros_like(x), ak.ones_like(x), ak.full_like(x, 7)
ak.broadcast_arrays(x, flat)
ak.zip({{"a": x, "b": flat}}).b
ak.unzip(ak.zip([x, x]))
ak.with_field(ak.zip({{"a": x}}), x + 1, "b")
ak.with_name(ak.zip({{"a": x}}), "Jet")
ak.with_parameter(x, "unit", "m")
x[flat > 1], x[np.array([2, 0, 0])]
ragged[ragged > 2], ragged[ak.argmax(ragged, axis=-1, keepdims=True)]
x[:, 0], x[:, 1:], x[:, ::-1], x[:, None]
ak.mask(x, x > 2), x.mask[flat > 1]
ak.firsts(x), ak.singletons(ak.firsts(x))
ak.num(x), ak.local_index(x)
ak.flatten(x), ak.flatten(x, axis=None), ak.ravel(x)
ak.unflatten(ak.flatten(x), ak.num(x))
ak.concatenate([x, x * 2], axis=1), ak.concatenate([x, x + 1])
ak.to_packed(x[flat > 1])
ak.combinations(x, 2), ak.argcombinations(x, 3, replacement=True)
ak.cartesian([x, x]), ak.argcartesian([x, x], nested=True)
{", ".join(f"ak.{name}(x, axis=-1)" for name in REDUCERS)}
{", ".join(f"ak.{name}(x, axis=-1, keepdims=True, mask_identity=True)" for name in REDUCERS)}
{", ".join(f"ak.{name}(x * 2)" for name in REDUCERS)}
ak.sort(x), ak.argsort(x, ascending=False)
ak.is_none(x, axis=-1), ak.fill_none(x, 0), ak.drop_none(x), ak.pad_none(x, 3)
""".strip().splitlines()


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_it_is_fused(fusing, expression):
    for kind, array in ARRAYS.items():
        x, flat = fusing.array(array), fusing.array([1, 2, 3])
        names = {"ak": ak, "np": np, "x": x, "flat": flat, "ragged": ak.from_regular(x, axis=None)}
        if fusing.name == "cuda":
            expression = expression.replace("np.array([2, 0, 0])", "flat - 1")
        with serrate.fuse():
            fused = eval(expression, names)
        assert alike(describe(fused), describe(eval(expression, names)), not fusing.is_device)
        report = serrate.fusion_report(reset=True)
        assert report.operations > 0
        assert not [place for place in report.places if place.fell_back], kind


def test_a_field_can_be_assigned(fusing):
    jets = fusing.array([[{"pt": 1.0}], [], [{"pt": 3.0}]])
    with serrate.fuse():
        jets["twice"] = jets.pt * 2
        assert serrate.fusion_report().runs == 0
    assert jets.twice.tolist() == [[2], [], [6]]


def test_anything_else_falls_back_and_fusion_goes_on():
    words = ak.Array([["b", "a"], [], ["c"]])
    with serrate.fuse():
        serrate.fusion_report(reset=True)
        counts = ak.num(ak.run_lengths(ak.sort(words))) * 2
        assert "multiply" in serrate.explain(counts)
    assert counts.tolist() == [4, 0, 2]
    reasons = sorted(place.reason for place in serrate.fusion_report().places if place.fell_back)
    assert [reason.partition(":")[0] for reason in reasons] == ["ak.run_lengths", "ak.sort"]


def test_flat_options_are_concatenated(fusing):
    x = fusing.array(ak.unflatten(np.arange(6000.0), np.arange(6000) % 3))

    def joined():
        first, sums = ak.firsts(x), ak.sum(x, axis=1)
        return [ak.concatenate(parts) for parts in ([first, first + 1], [sums, first, sums])]

    expected = joined()
    with serrate.fuse():
        found = joined()
    for fused, unfused in zip(found, expected, strict=True):
        assert (fused.type, fused.to_list()) == (unfused.type, unfused.to_list())
        assert fused.layout.form == unfused.layout.form
