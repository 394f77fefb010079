"""How repairs are chosen, applied and listed. test_right_answers.py has what they mend."""

import os
import re
import subprocess
import sys

import awkward as ak
import numpy as np
import pytest

import serrate
from serrate import _extension, _parts, _repairs, _versions
from serrate._repairs import REPAIRS, Repair

TARGET = "index:Index.__getitem__"

NOT_NEEDED = {
    (2, 15): {"keepdims_nan"},
    (2, 16): {
        "broadcast_into_unions",
        "complex_nan",
        "keepdims_of_nothing",
        "pad_masked",
        "pad_offsets",
        "virtual_squares",
    },
}


def tagging(name, *targets, probe=lambda: False):
    """Each patch adds the name to what its target returns."""

    def mended(original, *arguments):
        return [original(*arguments), name]

    return Repair(name, f"{name} is right", probe, dict.fromkeys(targets, mended))


def need(monkeypatch, *repairs):
    needed = [repair for repair in repairs if not repair.passes()]
    monkeypatch.setattr(_repairs, "needed", lambda: needed)


def test_every_fault_that_this_awkward_has_is_repaired():
    serrate.install()
    retired = NOT_NEEDED[_versions.series()]
    assert serrate.info().repairs.keys() == {repair.name for repair in REPAIRS} - retired


@pytest.mark.parametrize("repair", REPAIRS, ids=lambda repair: repair.name)
def test_a_probe_passes_once_its_own_repair_is_in_force(monkeypatch, repair):
    need(monkeypatch, repair)
    serrate.install()
    assert repair.probe()


def test_the_manual_lists_every_repair(request):
    manual = (request.config.rootpath / "docs/differences.md").read_text()
    section = manual.partition("## Repairs")[2].partition("\n## ")[0]
    assert set(re.findall(r"^\| `(\w+)`", section, re.MULTILINE)) == {
        repair.name for repair in REPAIRS
    }


def test_a_repair_retires_when_awkward_is_mended(monkeypatch):
    [repair] = (repair for repair in REPAIRS if repair.name == "fill_unmasked")
    assert not repair.passes()
    monkeypatch.setattr(ak.contents.UnmaskedArray, "_fill_none", lambda self, value: self.content)
    upstream = ak.contents.UnmaskedArray._fill_none
    need(monkeypatch, repair)
    with serrate.enabled():
        assert serrate.info().repairs == {}
        assert ak.contents.UnmaskedArray._fill_none is upstream


def test_uninstall_takes_every_patch_out():
    def patched():
        return [_parts.resolve(target) for repair in REPAIRS for target in repair.mends]

    before = patched()
    serrate.install()
    assert patched() != before
    serrate.uninstall()
    assert (patched(), serrate.info().repairs) == (before, {})


def test_repairs_wrap_the_hooks_in_order_and_are_listed(monkeypatch):
    need(monkeypatch, tagging("first", TARGET), tagging("last", TARGET))
    with serrate.enabled():
        gathers = _extension.host.calls()["gather"]
        (items, first), last = ak.index.Index64(np.array([7]))[np.zeros(5000, np.int64)]
        assert (items.data.tolist(), first, last) == ([7] * 5000, "first", "last")
        assert _extension.host.calls()["gather"] == gathers + 1
        info = serrate.info()
    assert info.repairs == {"first": "first is right", "last": "last is right"}
    assert re.search(r"^first +repaired: first is right$", str(info), re.MULTILINE)


def pretend_unseen(monkeypatch):
    unseen = f"{ak.__version__}.post2", _versions.found()[1]
    monkeypatch.setattr(_versions, "found", lambda: unseen)


def test_an_unseen_release_with_the_same_code_takes_the_same_repairs(monkeypatch):
    with serrate.enabled():
        repairs = serrate.info().repairs
    pretend_unseen(monkeypatch)
    with serrate.enabled():
        assert serrate.info().repairs == repairs


def test_a_repair_that_does_not_fit_is_left_out_whole(monkeypatch):
    pretend_unseen(monkeypatch)
    renamed = Repair("renamed", "", lambda: False, {TARGET: lambda original, self, other: None})
    need(monkeypatch, tagging("gone", TARGET, "index:Index.gone"), renamed)
    with serrate.enabled():
        assert ak.index.Index64([7])[0] == 7
        why_not = serrate.info().why_not
    assert "lacks a part" in why_not["gone"]
    assert "lacks a part" in why_not["renamed"]


def test_on_an_unseen_release_a_repair_must_pass_its_probe(monkeypatch):
    def is_tagged():
        return ak.index.Index64([7]).to64()[-1] == "mends"

    need(
        monkeypatch, tagging("mends", "index:Index.to64", probe=is_tagged), tagging("idle", TARGET)
    )
    pretend_unseen(monkeypatch)
    with serrate.enabled():
        assert ak.index.Index64([7])[0] == 7
        info = serrate.info()
    assert info.repairs.keys() == {"mends"}
    assert "does not mend" in info.why_not["idle"]


def test_an_installation_that_fails_changes_nothing(monkeypatch, hooked_parts):
    before = hooked_parts()
    need(monkeypatch, tagging("broken", TARGET))
    monkeypatch.setattr(_repairs.Patch, "replace", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        serrate.install()
    assert (serrate.info().installed, hooked_parts()) == (False, before)


def test_the_probes_import_no_pandas_and_do_not_count(run_python):
    output = run_python("""
        import sys, serrate
        asked = set()
        sys.addaudithook(lambda event, details: event == "import" and asked.add(details[0]))
        serrate.install()
        print("pandas" in asked, sum(serrate.stats().values()))
    """)
    assert output.split() == ["False", "0"]


def test_without_pyarrow_there_are_no_repairs_for_it(run_python):
    output = run_python("""
        import sys
        sys.modules["pyarrow"] = None
        import serrate
        serrate.install()
        info = serrate.info()
        print("where" in info.repairs, any("arrow" in name for name in info.repairs | info.why_not))
    """)
    assert output.split() == ["True", "False"]


def test_check_takes_no_repair_for_a_difference(request):
    script = request.config.rootpath / "tests/python/oracle/__main__.py"
    command = [sys.executable, "-P", "-m", "serrate", "--check", script, "--cases=10"]
    paths = os.pathsep.join(map(str, [script.parents[1], *sys.path]))
    environment = os.environ | {"PYTHONPATH": paths}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_repairs_load_no_column_that_is_not_used():
    loaded = set()
    events = ak.zip({"x": [[2, 1], [3]], "y": [[4, 5], [6]]})
    form, length, buffers = ak.to_buffers(events)

    def loader(key):
        return lambda: loaded.add(key) or buffers[key]

    serrate.install()
    lazy = ak.from_buffers(form, length, {key: loader(key) for key in buffers})
    chosen = ak.drop_none(ak.pad_none(lazy[ak.argsort(lazy.x)], 2)[[True, False]], axis=1)
    assert ak.where(ak.num(chosen) > 0, chosen.x[:, 0], 0).tolist() == [1]
    assert loaded == {"node0-offsets", "node2-data"}
