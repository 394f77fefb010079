"""No structural hook changes a result, a type or an exception of plain awkward on the CPU."""

import collections
import re

import awkward as ak
import numpy as np
import pytest
from awkward.contents import IndexedArray, ListOffsetArray, NumpyArray

import serrate
from serrate import _check, _hooks, _operations, _versions

SIZE = 5000
"""Several tiles of a device, and enough for the host's hooks."""

CHECK_INDEX = "awkward_IndexedArray_validity"
COPY_INDEX = "awkward_IndexedArray_getitem_nextcarry"
FIND_SET = "awkward_ByteMaskedArray_getitem_nextcarry"

DTYPES = ["?", "i1", "u2", "f2", "i4", "f4", "u8", "f8", "c8", "M8[s]", "m8[ns]"]


def numbers(size=SIZE, dtype="f8", seed=0):
    return np.random.default_rng(seed).integers(2 if dtype == "?" else 100, size=size).astype(dtype)


def places(low=0, high=SIZE, dtype="i8", **changes):
    """`at7=3` sets item 7."""
    index = np.random.default_rng(1).integers(low, high, SIZE).astype(dtype)
    for at, value in changes.items():
        index[int(at[2:])] = value
    return index


def counts(size=SIZE):
    sizes = np.random.default_rng(2).poisson(3, size)
    sizes[[0, 7, -1]] = 0, 3000, 0
    return sizes


def lists(dtype="f8", seed=0):
    return ak.unflatten(numbers(counts().sum(), dtype, seed), counts())


def records():
    return ak.with_name(ak.Array({"x": numbers(), "y": lists()}), "point")


def with_offsets(array, offsets):
    return ak.Array(ListOffsetArray(ak.index.Index(offsets), array.layout.content))


def narrow(array, dtype):
    return with_offsets(array, array.layout.offsets.data.astype(dtype))


def on_host(result):
    if isinstance(result, ak.Array):
        return ak.to_backend(result, "cpu").layout, result.named_axis
    if isinstance(result, tuple):
        return tuple(map(on_host, result))
    if isinstance(result, ak.index.Index):
        return type(result), result.metadata, on_host(result.data)
    return result.get() if hasattr(result, "__cuda_array_interface__") else result


Failure = collections.namedtuple("Failure", "type message")


def attempt(operation, arguments):
    try:
        return on_host(operation(*arguments))
    except (IndexError, ValueError, TypeError) as error:
        return Failure(type(error), re.sub(r"\(in compiled code: .*\)", "", str(error)))


@pytest.fixture
def compare(backend):
    """`served` names the kernel that must run, or is None if the hook may decline."""

    def move(argument):
        if isinstance(argument, np.ndarray):
            return backend.buffer(argument)
        return backend.array(argument) if isinstance(argument, ak.Array) else argument

    def run(served, operation, *arguments, raises=None):
        if backend.name == "cuda" and any(is_time(argument) for argument in arguments):
            pytest.skip("CuPy has no times")
        serrate.uninstall()
        theirs = attempt(operation, arguments)
        failed = isinstance(theirs, Failure)
        assert (theirs.type if failed else None) is raises, theirs
        serrate.install()
        serrate.set_num_threads(3)
        for forced in False, True:
            backend.module.set_tuning(forced=forced)
            moved, before = list(map(move, arguments)), backend.module.calls()
            ours = attempt(operation, moved)
            assert _check.same(ours, theirs), (ours, theirs)
            assert served is None or backend.module.calls()[served] > before[served]
            assert all(map(_check.same, map(on_host, moved), map(on_host, arguments)))

    return run


def is_time(argument):
    return isinstance(argument, np.ndarray) and argument.dtype.kind in "mM"


def nplike(array):
    return ak.to_layout(array).backend.nplike


def getitem(array, where):
    return ak.Array(array)[where]


@pytest.mark.parametrize("dtype", DTYPES)
def test_numbers_are_gathered(compare, dtype):
    compare("gather", getitem, numbers(dtype=dtype), places(-SIZE))


def test_gathered_numbers_keep_their_parameters_and_their_nans(compare):
    payloads = (np.arange(SIZE, dtype="u4") | 0x7F800000).view("f4")
    compare("gather", getitem, ak.with_parameter(payloads, "unit", "GeV"), places())


@pytest.mark.parametrize("wrong", [SIZE, -SIZE - 1, 2**63 - 1, -(2**63)])
def test_a_gather_names_the_first_index_out_of_range(compare, wrong):
    index = places(at4000=wrong, at4500=2 * SIZE)
    compare("gather", getitem, numbers(), index, raises=IndexError)


def test_a_gather_from_nothing_fails(compare):
    compare("gather", getitem, numbers(0), places(), raises=IndexError)


UNSUITED = {
    "wide items": lambda x: x.astype("c16")[:SIZE],
    "strided items": lambda x: x[::2],
    "rows": lambda x: x.reshape(-1, 2),
}


@pytest.mark.parametrize("shape", UNSUITED.values(), ids=UNSUITED)
def test_other_numbers_are_left_to_the_library_and_still_checked(compare, shape):
    def gather(items, index):
        return ak.Array(NumpyArray(shape(items)))[index]

    compare(None, gather, numbers(2 * SIZE), places(-SIZE))
    compare(None, gather, numbers(2 * SIZE), places(at9=SIZE), raises=IndexError)


def index_items(data, where):
    return ak.index.Index(data, metadata={"a": 1})[where]


@pytest.mark.parametrize("where", ["i8", "i4", "u4", "i2"])
@pytest.mark.parametrize("dtype", ["i1", "u1", "i4", "u4", "i8"])
def test_an_index_is_gathered(compare, dtype, where):
    compare("gather", index_items, numbers(dtype=dtype), places(dtype=where))


def test_an_index_takes_other_subscripts_as_before(compare):
    data = numbers(dtype="i8")
    compare("gather", lambda x, where: index_items(x, where[::-2]), data, np.tile(places(), 2))
    compare("gather", index_items, data, places(at3=SIZE), raises=IndexError)
    compare(None, index_items, data, numbers(dtype="?"))
    compare(None, index_items, data, slice(3, -3))
    compare(None, lambda x, at: index_items(x, at.reshape(2, -1)), data, places(), raises=TypeError)


def test_an_item_of_an_index_is_numpys_scalar():
    index = ak.index.Index32([4, 5])
    serrate.install()
    assert _check.same((index[1], index[-2]), (np.int32(5), np.int32(4)))
    with pytest.raises(IndexError, match="index 2 is out of bounds"):
        index[2]


def test_lists_are_carried(compare):
    compare("gather", getitem, lists(), places(-SIZE))
    compare("gather", getitem, lists(), places(at1=SIZE), raises=IndexError)


def test_records_are_carried_lazily(compare):
    compare(COPY_INDEX, getitem, records(), places())
    compare(CHECK_INDEX, getitem, records(), places(dtype="i4"))
    compare(CHECK_INDEX, getitem, records(), numbers(dtype="?") | (places() > 99))
    compare(COPY_INDEX, getitem, records(), places(-SIZE))
    compare(COPY_INDEX, getitem, records(), places(at77=SIZE), raises=IndexError)
    compare(CHECK_INDEX, ak.combinations, ak.zip({"x": lists()[8:]}), 2)


@pytest.mark.parametrize("form", [lambda x: x, ak.Array, ak.to_layout, lambda x: (x,)])
def test_carried_records_do_not_share_the_callers_index(backend, form):
    index = backend.buffer(places()).copy()
    carried = backend.array(records())[form(index)]
    index[:] = 0
    assert ak.to_backend(carried.x, "cpu").tolist() == numbers()[places()].tolist()


def project(index, content, parameters=None):
    indexed = IndexedArray(ak.index.Index(index), ak.to_layout(content), parameters=parameters)
    return ak.Array(indexed.project())


@pytest.mark.parametrize("dtype", ["i8", "i4", "u4"])
def test_an_indexed_array_is_projected(compare, dtype):
    compare("gather", project, places(dtype=dtype), ak.with_parameter(numbers(), "unit", "GeV"))
    compare("gather", project, places(dtype=dtype, at8=SIZE), numbers(), raises=ValueError)


def test_other_projections_are_as_before(compare):
    compare("gather", project, places(at8=-1), numbers(), raises=ValueError)
    compare(None, project, places(), numbers(), {"__array__": "categorical", "a": 1})
    compare(None, project, places(), records())


CONTENTS = {
    "numbers": lambda x: x,
    "named axes": lambda x: ak.with_named_axis(x, ("events", "jets")),
    "parameters": lambda x: ak.with_parameter(x, "a", 1),
    "records": lambda x: ak.zip({"x": x}, with_name="point"),
    "missing values": lambda x: ak.mask(x, x > 9),
    "missing records": lambda x: ak.mask(ak.zip({"x": x}), x > 9),
    "lists": lambda x: ak.singletons(ak.mask(x, x > 9), axis=1),
    "regular lists": lambda x: ak.zip({"x": x})[:, :, np.newaxis],
    "unions": lambda x: ak.where(x > 9, x, ak.zip({"x": x})),
    "longer content": lambda x: ak.Array(
        ListOffsetArray(x.layout.offsets, NumpyArray(np.tile(x.layout.content.data, 2)))
    ),
}


@pytest.mark.parametrize("content", CONTENTS.values(), ids=CONTENTS)
def test_lists_are_masked(compare, content):
    serrate.uninstall()
    compare("mask_lists", getitem, content(lists()), lists("?", seed=1))


@pytest.mark.parametrize("dtype", ["i4", "u4"])
def test_lists_with_narrow_offsets_are_masked(compare, dtype):
    compare("mask_lists", getitem, narrow(lists(), dtype), narrow(lists("?"), dtype))
    compare(None, getitem, narrow(lists(), dtype), lists("?"))


@pytest.mark.parametrize("threshold", [-1, 1000])
def test_a_mask_may_keep_all_or_nothing(compare, threshold):
    compare("mask_lists", lambda x: x[x > threshold], lists())


def test_other_masks_take_the_kernel(compare):
    kernel, mask = "awkward_ListOffsetArray_getitem_boolmask", lists("?")
    compare(kernel, getitem, lists()[9:], mask[9:])
    compare(kernel, getitem, lists()[:-9], mask[:-9])
    compare(kernel, lambda x: x[::-1][x[::-1] > 50], lists())
    compare(kernel, getitem, lists()[:0], mask[:0])
    compare(kernel, getitem, lists(), mask[1:], raises=IndexError)
    compare(kernel, getitem, lists(), mask[::-1], raises=IndexError)
    compare(None, getitem, lists(), ak.local_index(mask))


def test_masked_lists_with_wrong_offsets_fail_as_before(compare):
    offsets = lists().layout.offsets.data.copy()
    offsets[20] = 1
    arrays = with_offsets(lists(), offsets), with_offsets(lists("?"), offsets)
    compare("mask_lists", getitem, *arrays, raises=ValueError)
    short = ListOffsetArray(lists().layout.offsets, NumpyArray(numbers()))
    compare("mask_lists", getitem, ak.Array(short), lists("?"), raises=IndexError)


def array_equal(left, right):
    return bool(nplike(left).array_equal(left, right))


@pytest.mark.parametrize("dtype", ["i8", "i4", "u4"])
@pytest.mark.parametrize("size", [1, SIZE, 300_000])
def test_offsets_are_compared(compare, dtype, size):
    left = numbers(size, dtype)
    compare("check_equal", array_equal, left, left.copy())
    compare("check_equal", lambda x: array_equal(x, x[:]), left)
    compare("check_equal", lambda x: array_equal(x[1:], x[:-1]), left)
    for at in 0, size // 2, size - 1:
        right = left.copy()
        right[at] += 1 << 30
        compare("check_equal", array_equal, left, right)


def test_other_arrays_are_compared_as_before(compare):
    compare(None, lambda x: array_equal(x, x), np.array([np.nan]))
    compare(None, lambda x: array_equal(x[:-1], x), numbers(dtype="i8"))
    compare(None, lambda x: array_equal(x[::2], x[: SIZE // 2]), numbers(dtype="i8"))
    compare(None, array_equal, numbers(dtype="i8"), numbers(dtype="i4"))
    compare(None, array_equal, np.array([-1], "i4"), np.array([2**32 - 1], "u4"))


MASKS = {
    "some": numbers(dtype="?"),
    "none": np.zeros(SIZE, "?"),
    "all": np.ones(SIZE, "?"),
    "bytes": numbers(dtype="i1") - 50,
}


@pytest.mark.parametrize("mask", MASKS.values(), ids=MASKS)
def test_set_items_are_found_and_counted(compare, mask):
    compare(FIND_SET, lambda x: nplike(x).nonzero(x), mask)
    compare(FIND_SET, lambda x: nplike(x).nonzero(x[3:]), mask)
    compare(None, lambda x: int(nplike(x).count_nonzero(x)), mask)
    compare(None, lambda x: nplike(x).nonzero(x.reshape(2, -1)), mask)


def repeat(values, sizes):
    return nplike(values).repeat(values, sizes)


def test_values_are_repeated(compare):
    compare("repeat", repeat, places(-SIZE), counts())
    compare("repeat", repeat, places(), 0 * counts())
    compare("repeat", lambda x, y: x + y, lists(), ak.Array(numbers()))
    compare(None, repeat, numbers(), counts())
    compare(None, repeat, places(), 2)


@pytest.mark.parametrize("sizes", [places(0, 3, at5=-1), places(0, 3)[1:], np.full(SIZE, 2**62)])
def test_wrong_repeats_are_left_to_numpy(sizes):
    assert _operations.host.repeat(places(), sizes) is None


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if "8[" not in dtype])
def test_items_are_chosen(compare, dtype):
    choices = numbers(dtype=dtype, seed=1), numbers(dtype=dtype, seed=2)
    compare("choose", lambda x, *rest: nplike(x).where(x, *rest), numbers(dtype="?"), *choices)


def test_other_choices_are_as_before(compare):
    def where(mask, *choices):
        return nplike(mask).where(mask, *choices)

    mask = numbers(dtype="?")
    compare("choose", ak.where, lists("?"), lists(seed=1), lists(seed=2))
    compare(None, where, mask, numbers(dtype="i4"), numbers(dtype="f8"))
    compare(None, where, mask, numbers(1), numbers())
    compare(None, where, mask, 0, places())
    compare(None, where, places(), numbers(), numbers(seed=1))


def test_scalar_answers_have_the_types_of_the_backends_own(backend):
    offsets, mask = backend.buffer(places()), backend.buffer(numbers(dtype="?"))

    def answers():
        library = nplike(offsets)
        others = offsets, offsets.copy(), offsets + 1, offsets[1:]
        return [*(library.array_equal(offsets, x) for x in others), library.count_nonzero(mask)]

    ours = answers()
    serrate.uninstall()
    assert _check.same(ours, answers())


def test_masked_numpy_arrays_and_other_subclasses_are_left_alone():
    serrate.install()
    library, before = nplike(places()), serrate._extension.host.calls()
    hidden = np.ma.masked_array(np.ones(SIZE, "?"), np.arange(SIZE) > 0)
    assert library.nonzero(hidden)[0].tolist() == [0]
    assert serrate._extension.host.calls() == before


LAZY = {
    "a gather": lambda x: x.flat[places()],
    "a gather of records": lambda x: x[places()],
    "a mask": lambda x: x.jets[x.jets.a > 50],
    "a mask and a field": lambda x: x.jets[x.jets.a > 50].b + 1,
    "a broadcast": lambda x: x.jets.a + x.flat,
    "a choice": lambda x: ak.where(x.flat > 50, x.flat, -x.flat),
}


def events():
    return ak.Array({"flat": numbers(), "jets": ak.zip({"a": lists(), "b": lists(seed=1)})})


@pytest.mark.parametrize("operation", LAZY.values(), ids=LAZY)
def test_virtual_arrays_read_the_same_buffers(operation):
    form, length, buffers = ak.to_buffers(events())

    def run():
        read = []
        generators = {key: lambda key=key: read.append(key) or buffers[key] for key in buffers}
        result = operation(ak.from_buffers(form, length, generators))
        return sorted(read), result.layout.form, result.tolist()

    theirs = run()
    assert len(theirs[0]) < len(buffers)
    serrate.install()
    assert run() == theirs


@pytest.mark.parametrize("operation", LAZY.values(), ids=LAZY)
def test_typetracers_touch_the_same_buffers(operation):
    form = ak.to_buffers(events())[0]

    def run():
        tracer, report = ak.typetracer.typetracer_with_report(form, highlevel=True)
        result = operation(tracer)
        return result.layout.form, sorted(report.data_touched), sorted(report.shape_touched)

    theirs, before = run(), serrate._extension.host.calls()
    serrate.install()
    assert run() == theirs
    assert serrate._extension.host.calls() == before


def test_jax_keeps_its_arrays_and_its_gradients(run_python):
    pytest.importorskip("jax")
    output = run_python(
        """
        import warnings
        import awkward as ak, jax, numpy as np, serrate

        warnings.filterwarnings("ignore", "The JAX backend is deprecated")
        ak.jax.register_and_check()
        lists = ak.to_backend(ak.unflatten(np.arange(6000, dtype="f4"), 3), "jax")
        lists = ak.from_regular(lists)
        mask, index = lists > 5997, ak.to_backend(np.arange(2000).repeat(2), "jax")
        serrate.install()
        before = serrate._extension.host.calls()
        gradient = jax.grad(lambda x: ak.sum(x[mask][index] ** 2))(lists)
        assert serrate._extension.host.calls() == before
        print(ak.backend(gradient), gradient[-1].tolist())
        """,
        JAX_PLATFORMS="cpu",
    )
    assert output == "jax [0.0, 23992.0, 23996.0]\n"


def concatenate(left, right, **options):
    return ak.concatenate([left, right], **{"axis": 1} | options)


@pytest.fixture
def joins(backend):
    return "join_items" if backend.name == "cpu" else None


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype[0] not in "mM"])
def test_lists_are_joined(compare, joins, dtype):
    compare(joins, concatenate, lists(dtype), ak.to_packed(lists(dtype, seed=1)[::-1]))


def test_joined_lists_may_be_slices_and_have_narrow_offsets(compare, joins):
    compare(joins, concatenate, narrow(lists(), "u4")[9:], narrow(lists(seed=1), "i4")[2:-7])
    compare(joins, lambda x, y: concatenate(x, y, axis=-1), lists(), lists(seed=1))


@pytest.mark.parametrize(
    "operation",
    [
        concatenate,
        lambda x, _, **options: ak.firsts(x, **options),
        lambda x, y, **options: ak.cartesian([x[:, :3], y], **options),
        lambda x, y, **_: x + y,
    ],
)
@pytest.mark.parametrize("axes", [None, ("events", "jets")])
def test_whole_operations_keep_their_context(operation, axes):
    left = ak.Array(lists(), attrs={"run": 1, "lumi": 2}, behavior={"a": 2}, named_axis=axes)
    right = ak.Array(lists(seed=1), attrs={"lumi": 3})
    options = [{}, {"highlevel": False}, {"attrs": {"own": 4}, "behavior": {"b": 5}}]
    expected = [operation(left, right, **each) for each in options]
    serrate.install()
    results = [operation(left, right, **each) for each in options]
    assert _check.same(results, expected)
    results[0].attrs["run"] = 9
    assert left.attrs["run"] == 1


def test_first_items_are_found(compare, backend):
    kernel = "carry_of_firsts" if backend.name == "cpu" else None
    jets = ak.zip({"a": lists(), "b": lists("i4")}, with_name="jet")
    for array in (
        lists(),
        narrow(lists(), "i4")[5:],
        jets,
        jets[jets.a > 50],
        ak.mask(lists(), lists() > 9),
    ):
        compare(kernel, ak.firsts, array)


@pytest.mark.parametrize("nested", [None, True])
def test_lists_are_paired(compare, backend, nested):
    kernel = "carry_of_picks" if backend.name == "cpu" else None
    few = np.random.default_rng(3).poisson(1, SIZE)
    other = ak.unflatten(numbers(few.sum(), "f4"), few)
    jets = ak.zip({"a": lists(), "b": lists("i4")}, with_name="jet")
    leptons = ak.zip({"a": other, "hits": ak.singletons(other, axis=1)}, depth_limit=2)

    def pairs(left, right):
        named = ak.cartesian({"x": right, "y": left}, nested=nested, with_name="pair")
        return ak.cartesian([left, right], nested=nested), named

    for left in lists(), jets, jets[jets.a > 50]:
        for right in other, leptons, leptons[leptons.a > 9]:
            compare(kernel, pairs, left, right)
    compare(None, pairs, jets, leptons[other < 0])
    compare(kernel, pairs, jets[9:], leptons[:-9])
    compare(None, pairs, jets, ak.unflatten(records(), np.ones(SIZE, int)))
    compare(kernel, pairs, jets[::-1], other[::-1])
    compare(kernel, pairs, other, other)
    compare(None, pairs, jets, other[:1])
    compare(None, pairs, narrow(lists(), "i4"), other)
    compare(None, pairs, jets, ak.mask(other, other > 9))
    compare(None, pairs, jets, other[1:], raises=ValueError)


@pytest.mark.parametrize("dtype", ["?", "i4", "f4", "f8", "c8"])
def test_flat_numbers_go_to_numpy(compare, dtype):
    def option(index):
        items = NumpyArray(numbers(dtype=dtype))
        return ak.Array(ak.contents.IndexedOptionArray(ak.index.Index(index), items))

    compare("gather", np.asarray, option(places()))
    compare(None, np.asarray, option(places(at7=-1)), raises=ValueError)
    compare(None, lambda x: type(ak.to_numpy(x)), option(places()))
    compare(None, ak.to_numpy, ak.Array(numbers(dtype=dtype))[::3])


def test_an_option_goes_to_numpy_without_a_projection(monkeypatch):
    serrate.install()
    option = ak.contents.IndexedOptionArray(ak.index.Index(places()), NumpyArray(numbers()))
    monkeypatch.delattr(ak.contents.IndexedOptionArray, "project")
    assert np.array_equal(np.asarray(ak.Array(option)), numbers()[places()])


def test_to_numpy_still_gives_a_view():
    serrate.install()
    items = numbers()
    assert np.shares_memory(ak.to_numpy(ak.Array(items)), items)


def test_a_plain_ufunc_skips_awkwards_broadcasting(backend, monkeypatch):
    serrate.uninstall()
    jets = ak.zip({"a": ak.with_parameter(numbers(), "__doc__", "about"), "b": numbers(dtype="i2")})
    jets = ak.unflatten(ak.unflatten(jets, [0, 7, SIZE - 7]), [2, 1])
    cut, flat = jets[jets.b > 50], ak.Array(numbers(dtype="f4"))
    calls = [(np.add, jets.a, jets.b), (np.less, 3, cut.b), (np.multiply, cut.a, cut.a)]
    calls += [(np.negative, narrow(lists(), "i4")), (np.multiply, flat, np.float64(2))]
    expected = [on_host(ufunc(*operands)) for ufunc, *operands in calls]
    serrate.install()
    calls = [[backend.array(x) if isinstance(x, ak.Array) else x for x in call] for call in calls]
    monkeypatch.delattr(ak._broadcasting, "broadcast_and_apply")
    assert _check.same([on_host(ufunc(*operands)) for ufunc, *operands in calls], expected)
    monkeypatch.undo()


def test_loaded_virtual_arrays_are_served():
    form, length, buffers = ak.to_buffers(events())
    virtual = ak.from_buffers(form, length, {key: lambda key=key: buffers[key] for key in buffers})
    serrate.install()
    before = collections.Counter(serrate._extension.host.calls())
    virtual.jets[virtual.jets.a > 50].b + 1
    assert collections.Counter(serrate._extension.host.calls()) - before >= collections.Counter(
        mask_lists=1, gather=1
    )


def test_other_lists_are_joined_by_awkward(compare):
    compare(None, concatenate, lists("f4"), lists("f8"))
    compare(None, concatenate, ak.with_parameter(lists(), "unit", "GeV"), lists())
    compare(None, concatenate, lists()[::-1], lists())
    compare(None, concatenate, lists(), lists()[1:], raises=ValueError)


@pytest.mark.parametrize("hook", _hooks.HOOKS, ids=lambda hook: hook.name)
def test_a_hook_knows_the_code_that_it_replaces(hook):
    if hook.since > _versions.series():
        pytest.skip("this awkward does not need it")
    assert hook.found_digest() in hook.digests.split()


def test_an_attempt_stays_within_its_buffers(backend):
    def run(name, *arguments):
        arrays = [backend.buffer(x) if isinstance(x, np.ndarray) else x for x in arguments]
        room = arrays[0]
        arrays[0] = room[:10]
        assert backend.module.attempt(name, 0)(*arrays) is False
        assert not room[10:].any()

    room, mask, items = np.zeros(4 * SIZE, "i8"), np.ones(SIZE, "?"), places(dtype="u8")
    offsets = np.arange(SIZE + 1)
    run("gather", room.view("u8"), items, places(), SIZE, 0, False)
    run("choose", room.view("u8"), mask, items, items, SIZE)
    run(COPY_INDEX, room, places(), SIZE, SIZE)
    run(FIND_SET, room, mask, SIZE, True)
    run("mask_lists", room, 0 * offsets, mask, SIZE, offsets, SIZE + 1)
    run("repeat", room, places(), offsets, SIZE, False)
    with pytest.raises(TypeError, match="gather: index must hold int64"):
        run("gather", room.view("u8"), items, places(dtype="i4"), SIZE, 0, False)


def test_a_counter_returns_its_first_output(backend):
    total = backend.module.counter("offsets_of_counts", 0)
    offsets = backend.buffer(np.zeros(4, "i8"))
    assert total(offsets, backend.buffer(np.array([2, 0, 5])), 3) == 7
    assert offsets.tolist() == [0, 2, 2, 7]
    assert total(offsets, backend.buffer(np.array([2, -1, 5])), 3) is None
    with pytest.raises(TypeError, match="offsets_of_counts takes 3 arguments, not 1"):
        total(offsets)
    with pytest.raises(TypeError, match="a counter begins with an int64 output"):
        backend.module.counter("check_equal", 0)
