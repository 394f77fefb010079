"""Errors come at once, with the type and the words of awkward's CPU backend."""

import ast
import re
from pathlib import Path

import awkward as ak
import numpy as np
import pytest

import serrate
from serrate import _kernels

FAILURES = {
    "an item beyond its list": lambda make: make([[1, 2], [3]])[:, 1],
    "an item beyond the array": lambda make: make([1, 2, 3]).layout[10,],
    "a flat index": lambda make: make([1, 2, 3])[make([0, 3])],
    "an index of lists": lambda make: make([[1, 2], [3]])[make([0, -3])],
    "an array index": lambda make: make([[1, 2], [3]])[:, make([0, -2])],
    "a jagged index": lambda make: make([[10, 20], [30]])[make([[2], [0]])],
    "lists of other lengths": lambda make: make([[1, 2], [3]]) + make([[1], [2, 3]]),
    "lists that are not regular": lambda make: ak.to_regular(make([[1, 2], [3]])),
}


def without_source(message):
    """Awkward names its C++ file where Serrate names its function."""
    return re.sub(r"\(in compiled code: .*\)", "(in compiled code)", message)


@pytest.mark.parametrize("operation", FAILURES.values(), ids=FAILURES)
def test_an_error_is_that_of_plain_awkward(backend, operation):
    with pytest.raises((IndexError, ValueError)) as ours:
        operation(backend.array)
    serrate.uninstall()
    with pytest.raises((IndexError, ValueError)) as theirs:
        operation(ak.Array)
    assert ours.type is theirs.type
    assert without_source(str(ours.value)) == without_source(str(theirs.value))


def test_an_error_names_its_kernel_and_leaves_nothing_behind(backend):
    lists = backend.array([[1, 2], [3]])
    source = "serrate::list_array::getitem_next_at, in place of awkward_ListArray_getitem_next_at"
    with pytest.raises(IndexError, match=f"in compiled code: {source}"):
        lists[:, 1]
    assert lists[:, 0].tolist() == [1, 3]


@pytest.mark.parametrize("name", ["at", "array", "array_advanced"])
def test_an_index_that_fails_leaves_its_slots(tuned, name):
    carry, advanced = tuned.buffer([-7, -7]), tuned.buffer([-7, -7])
    bounds, index = (tuned.buffer([4, 6]), tuned.buffer([6, 7])), tuned.buffer([1])
    arguments = {
        "at": (carry, *bounds, 2, 1),
        "array": (carry, advanced, *bounds, index, 2, 1, 7),
        "array_advanced": (carry, advanced, *bounds, index, tuned.buffer([0, 0]), 2, 7),
    }[name]
    types = [np.int64 for argument in arguments if not isinstance(argument, int)]
    outcome = tuned.kernel(f"awkward_ListArray_getitem_next_{name}", *types)(*arguments)
    assert (outcome.str, outcome.id, outcome.attempt) == (b"index out of range", 1, 1)
    assert (carry.tolist(), advanced.tolist()[1]) == ([5, -7], -7)


def test_validity_errors_are_returned_with_their_place(backend):
    starts, stops = (ak.index.Index64(backend.buffer(x)) for x in ([0, 1, 9], [1, 7, 2]))
    lists = ak.contents.ListArray(starts, stops, backend.array([1, 2, 3]).layout)
    assert "stop[i] > len(content) at i=1" in ak.validity_error(lists)


@pytest.mark.parametrize(("strings", "lead"), [([b"ok", b"\xff"], 255), ([b"\xc3", b"ab"], 195)])
def test_invalid_utf8_raises_although_awkward_drops_the_error(strings, lead):
    serrate.install()
    with pytest.raises(ValueError, match=f"invalid byte in UTF8 string .* index {lead}"):
        ak.to_numpy(ak.enforce_type(ak.Array(strings), "string"))


def test_every_kernel_whose_error_awkward_drops_raises_it():
    dropped = set()
    for path in Path(ak.__file__).parent.rglob("*.py"):
        if '"awkward_' not in (source := path.read_text(encoding="utf-8")):
            continue
        for statement in ast.walk(ast.parse(source)):
            match statement:
                case ast.Expr(ast.Call(ast.Subscript(slice=ast.Tuple([ast.Constant(name), *_])))):
                    dropped.add(name)
    assert dropped == _kernels.UNCHECKED


def test_running_out_of_memory_is_an_error_that_passes(run_python):
    output = run_python("""
        import resource
        import numpy as np, serrate
        from awkward._backends.numpy import NumpyBackend

        serrate.install()
        serrate.set_num_threads(1)
        argsort = NumpyBackend.instance()["awkward_argsort", np.int64, np.float64, np.int64]
        items = np.random.default_rng(0).random(1 << 22)
        order = np.empty(len(items), np.int64)
        arguments = order, items, len(items), np.array([0, len(items)]), 2, True, True

        limits = resource.getrlimit(resource.RLIMIT_AS)
        with open("/proc/self/statm") as statm:
            used = int(statm.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (4 << 20), limits[1]))
        try:
            argsort(*arguments)
        except MemoryError as error:
            print(error)
        resource.setrlimit(resource.RLIMIT_AS, limits)
        assert argsort(*arguments).str is None and (np.diff(items[order]) >= 0).all()
    """)
    assert "not enough memory for scratch space" in output


def test_offsets_beyond_the_content_are_an_error(backend):
    offsets = ak.index.Index64(backend.buffer([0, 2, 1 << 40]))
    lists = ak.contents.ListOffsetArray(offsets, backend.array(np.arange(4.0)).layout)
    with pytest.raises(ValueError, match="outside its buffer"):
        ak.sum(lists, axis=1)
