"""Every ufunc and every cast, fused and unfused, on numbers of every type."""

import awkward as ak
import numpy as np
import pytest

import serrate
from programs import trial
from programs.expressions import DTYPES

UFUNCS = sorted(
    {x for x in vars(np).values() if isinstance(x, np.ufunc) and not x.signature},
    key=lambda ufunc: ufunc.__name__,
)

OF_DEVICES = """bool int8 uint16 int32 uint64 int64 float32 float64""".split()

AS_IN_CUPY = {"remainder", "floor_divide"}
"""On floating numbers CuPy has formulas of its own for these, which chains follow."""


def numbers(dtype, seed):
    rng = np.random.default_rng(seed)
    if dtype == "bool":
        return rng.random(300) < 0.5
    if np.dtype(dtype).kind in "iu":
        limits = np.iinfo(dtype)
        edges = np.array([0, 1, 2, limits.min, limits.max, limits.max // 2], dtype)
        return rng.permutation(np.concatenate([edges, rng.integers(-7, 8, 294).astype(dtype)]))
    edges = [0.0, -0.0, 1, -1, 0.5, 2.5, np.inf, -np.inf, np.nan, 6e4]
    values = rng.permutation(np.concatenate([edges, rng.normal(0, 3, 290)]))
    return (values + 1j * rng.normal(size=300) if "complex" in dtype else values).astype(dtype)


def lists(place, values):
    return place.array(ak.unflatten(values, [100, 0, 3, 197]))


def assert_same(fused, unfused, ulps):
    assert fused.type == unfused.type
    found, right = (ak.to_numpy(ak.flatten(x)) for x in (fused, unfused))
    if ulps and right.dtype.kind == "f":
        np.testing.assert_allclose(
            found, right, rtol=ulps * np.finfo(right.dtype).eps, atol=np.finfo(right.dtype).tiny
        )
    else:
        assert repr(found.tolist()) == repr(right.tolist())


@pytest.mark.parametrize("ufunc", UFUNCS, ids=lambda ufunc: ufunc.__name__)
def test_a_ufunc_gives_the_unfused_numbers(fusing, ufunc):
    for dtype in OF_DEVICES if fusing.is_device else DTYPES:
        operands = [numbers(dtype, seed) for seed in range(ufunc.nin)]
        if ufunc is np.power and "int" in dtype:
            operands[1] = operands[1] % 7
        if "shift" in ufunc.__name__ and fusing.name == "cuda" and "int" in dtype:
            operands[1] = operands[1] % 8  # Beyond a type's width, CuPy's result is undefined.
        if ufunc.__name__ in AS_IN_CUPY and fusing.name == "device-on-host" and "float" in dtype:
            operands = [np.arange(300, dtype=dtype) / 4 - 30, np.full(300, -1.5, dtype)]
        arrays = [lists(fusing, x) for x in operands]
        with np.errstate(all="ignore"):
            try:
                unfused = ufunc(*arrays)
            except (TypeError, AttributeError, NotImplementedError, ValueError):
                continue
            with serrate.fuse():
                fused = ufunc(*arrays)
        for pair in zip(fused, unfused, strict=True) if ufunc.nout > 1 else [(fused, unfused)]:
            assert_same(*pair, ulps={"cpu": 0, "cuda": 2, "device-on-host": 4}[fusing.name])
    if not fusing.is_device:
        assert not [
            place for place in serrate.fusion_report().places if "no plain loop" in place.reason
        ]


@pytest.mark.parametrize("old", DTYPES)
def test_a_cast_gives_the_unfused_numbers(fusing, old):
    for new in OF_DEVICES if fusing.is_device else DTYPES:
        values = numbers(old, 0)
        if "complex" in old and "complex" not in new:
            continue
        if "float" in old and "int" in new:  # Others have no defined result.
            values = np.where(abs(values) < 100, abs(values), 0).astype(old)
        array = lists(fusing, values)
        with np.errstate(all="ignore"):
            with serrate.fuse():
                fused = ak.values_astype(array, new)
            assert_same(fused, ak.values_astype(array, new), ulps=0)


def assert_numpys_bits(ufunc, *operands):
    """Also with each row as a morsel, so that an odd one does not send the others to NumPy."""
    arrays = [ak.Array(x) if np.ndim(x) else x for x in operands]
    with np.errstate(all="ignore"):
        right = ufunc(*operands)
        for rows in 0, 1:
            with trial.switched(morsel_rows=rows), serrate.fuse():
                found = ufunc(*arrays)
            assert ak.to_numpy(found).tobytes() == right.tobytes()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("period", [2 * np.pi, 1.0, -1.0, 1e-42, 3e38])
def test_angles_wrap_to_numpys_bits(dtype, period):
    with np.errstate(over="ignore"):
        edges = np.array([0.0, -0.0, 1e-45, -1e-45, -1e-9, np.inf], dtype)
        turns = np.arange(-2, 4, dtype=dtype) * dtype(period)
        near = (np.random.default_rng(0).uniform(-0.99, 1.99, 500) * period).astype(dtype)
    beside = [np.nextafter(turns, dtype(end)) for end in (-np.inf, np.inf)]
    for angles in near, np.concatenate([edges, turns, *beside, near]):
        assert_numpys_bits(np.remainder, angles, dtype(period))


def test_hypot_has_numpys_bits():
    rng = np.random.default_rng(0)
    usual = rng.normal(size=(2, 20_000)).astype(np.float32)
    any_bits = rng.integers(1 << 32, size=(2, 5000), dtype=np.uint32).view(np.float32)
    edges = np.array([0, -0.0, 1e-45, 1e-39, 1.2e-38, 3e38, np.inf, -np.inf, np.nan], np.float32)
    halfway = np.array([[40551], [16779400]], np.float32)  # 16779449 lies between two floats.
    for x, y in usual, any_bits, halfway, (np.repeat(edges, 9), np.tile(edges, 9)):
        assert_numpys_bits(np.hypot, x, y)
