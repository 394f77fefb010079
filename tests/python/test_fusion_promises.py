"""What docs/fusion.md says that a scope promises of results, errors and warnings."""

import contextlib
import inspect
import warnings

import awkward as ak
import numpy as np
import pytest

import serrate
from serrate.fusion.nodes import pending_node

LISTS = ak.Array([[1.0, 2.0, 3.0], [], [4.0, 5.0]])


def runs():
    return serrate.fusion_report().runs


def error_of(function):
    with pytest.raises((IndexError, ValueError, TypeError)) as caught:
        function()
    return caught.value


def test_results_have_the_class_and_the_context_of_unfused_code():
    class Points(ak.Array):
        @property
        def radius(self):
            return np.hypot(self.x, self.y)

    def analyse():
        x = ak.Array(LISTS, attrs={"run": 7}, named_axis=("events", "hits"))
        points = ak.zip({"x": x, "y": x * 2}, with_name="Point", behavior={("*", "Point"): Points})
        chosen = points[points.radius > 3]
        assert isinstance(chosen, Points)
        return chosen, ak.sum(chosen.radius, axis="hits")

    for fused, unfused in zip(serrate.fuse(analyse)(), analyse(), strict=True):
        for trait in type, ak.type, ak.to_list, lambda x: (dict(x.attrs), x.named_axis, x.behavior):
            assert trait(fused) == trait(unfused)


def test_looking_at_types_runs_nothing(fusing):
    lists = fusing.array(LISTS)
    with serrate.fuse():
        records = ak.zip({"x": lists * 2}, with_name="Hit")
        assert (records.fields, records.ndim) == (["x"], 2)
        assert str(records.type) == "3 * var * Hit[x: float64]"
        assert ak.backend(records) == ak.backend(lists)
        assert records.layout.purelist_parameter("__record__") == "Hit"
        assert runs() == 0
        assert records.layout.content["x"].data[:].tolist() == [2, 4, 6, 8, 10]


def test_what_nobody_reads_is_not_computed_and_nothing_is_computed_twice(fusing):
    lists = fusing.array(LISTS)
    with serrate.fuse():
        np.exp(lists)
        kept = np.sin(lists)
        first, second = ak.sum(kept, axis=1), ak.max(kept, axis=1)
        assert "sin" in serrate.explain(second)
        assert "exp" not in serrate.explain(first, second)
        first.tolist()
        assert "sin" not in serrate.explain(second)


def test_an_error_of_type_comes_at_once():
    expected = str(error_of(lambda: ak.sum(LISTS, axis=5)))
    with serrate.fuse():
        assert str(error_of(lambda: ak.sum(LISTS * 2, axis=5))) == expected


@pytest.mark.parametrize("is_read", [True, False])
@pytest.mark.parametrize("fail", [lambda x: x[:, 1], lambda x: x + x[:, 1:]])
def test_an_error_of_data_is_awkwards_and_names_the_line(fusing, fail, is_read):
    lists = fusing.array(LISTS)

    @serrate.fuse
    def analyse():
        fail(lists * 2)
        reached.append(1)
        if is_read:
            (lists + 1).tolist()
            reached.append(2)

    reached = []
    fused, unfused = error_of(analyse), error_of(lambda: fail(lists * 2))
    assert (type(fused), str(fused), reached) == (type(unfused), str(unfused), [1])
    assert fused.__notes__[-1].endswith(f"{__file__}:{inspect.getsourcelines(fail)[1]}")


def test_the_first_error_is_raised_and_sound_results_survive_it():
    with contextlib.suppress(IndexError), serrate.fuse():
        sound, bad = LISTS * 2, LISTS[:, 2]
        LISTS + LISTS[:, 1:]
    assert sound.tolist() == [[2, 4, 6], [], [8, 10]]
    assert isinstance(error_of(bad.tolist), IndexError)


def test_an_inner_scope_raises_its_own_errors():
    with serrate.fuse():
        assert isinstance(error_of(serrate.fuse(lambda: LISTS[:, 2])), IndexError)
        assert (LISTS + 1).tolist() == [[2, 3, 4], [], [5, 6]]


def test_warnings_follow_the_errstate_of_the_recording():
    with warnings.catch_warnings(record=True, action="always") as caught, serrate.fuse():
        with np.errstate(divide="ignore"):
            quiet = LISTS / 0
        loud = np.sqrt(LISTS - 2)
        with np.errstate(all="ignore"):
            quiet.tolist(), loud.tolist()
    assert [str(x.message) for x in caught] == ["invalid value encountered in sqrt"]


def test_an_errstate_that_raises_does_so():
    def analyse():
        with np.errstate(invalid="raise"):
            np.sqrt(LISTS - 2)

    with pytest.raises(FloatingPointError, match="invalid value encountered in sqrt"):
        serrate.fuse(analyse)()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("action", ["error", "always"])
def test_items_that_unfused_code_never_computes_give_no_warning(action):
    x = ak.Array([[-1.0], [4.0, 9.0, 16.0], [0.0]] * 50)
    with warnings.catch_warnings(record=True, action=action) as caught, serrate.fuse():
        results = np.log(x.mask[x > 0]), np.log(x[x > 0]), np.log(ak.combinations(x, 2)["0"])
    assert not caught
    assert [ak.count(result) for result in results] == [150] * 3


def test_nothing_is_pending_after_a_scope(fusing):
    items = np.arange(5.0)
    lists = fusing.array(ak.unflatten(items, [3, 0, 2]))
    with serrate.fuse():
        results = [lists[lists > 1] + 1]
        assert pending_node(results[0])
    items[:] = 0
    assert not pending_node(results[0])
    assert results[0].layout.is_all_materialized
    assert results[0].tolist() == [[3], [], [4, 5]]


def test_a_virtual_column_is_read_only_if_it_is_needed_and_once():
    reads = []
    real = ak.zip({"a": LISTS, "b": LISTS * 2, "c": LISTS * 3})
    form, length, buffers = ak.to_buffers(real)
    readers = {k: lambda k=k: reads.append(k) or buffers[k] for k in buffers}
    virtual = ak.from_buffers(form, length, readers)
    with serrate.fuse():
        chosen = virtual[virtual.a > 2]
        assert not reads
        assert ak.sum(chosen.b, axis=1).tolist() == [6, 0, 18]
    assert sorted(reads) == ["node0-offsets", "node2-data", "node3-data"]
    assert chosen.c.tolist() == [[9], [], [12, 15]]
    assert len(reads) == 4


def test_the_report_names_the_line_and_the_reason():
    serrate.fusion_report(reset=True)
    with serrate.fuse():
        line = inspect.currentframe().f_lineno
        len(ak.flatten(LISTS[LISTS > 1]))
        ak.run_lengths(LISTS)
    report = serrate.fusion_report()
    assert {(x.file, x.line - line, x.fell_back, x.reason) for x in report.places} == {
        (__file__, 1, False, "its length is read"),
        (__file__, 2, True, "ak.run_lengths: it is not one of the fused operations"),
    }
    assert 0 < report.fused_share < 1
    assert f"{__file__}:{line + 2}  fell back" in str(report)
