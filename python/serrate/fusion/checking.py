"""`--check`: each operation also runs unfused, and each forced value is compared with that."""

import copy
from typing import Any

import awkward as ak
import numpy as np

from serrate import _installation, _ledger
from serrate.fusion.inputs import Entry

_DEVICE_ULPS = 256
"""A device's functions may differ from CuPy's by 2 ulp, and later arithmetic widens that."""


def shadow_of(entry: Entry) -> Any:
    """The layout that unfused operations get, which no write can reach; None without `--check`."""
    if _installation.checker() is None:
        return None
    return entry.layout if entry.is_borrowed else copy.deepcopy(entry.layout)


def compare(layout: Any, shadow: Any) -> None:
    checker = _installation.checker()
    assert checker is not None
    checker.note("serrate.fuse", difference(layout, shadow) or _ledger.AGREES)


def difference(fused: Any, unfused: Any) -> str | None:
    """How two layouts differ in type or in values, if they do."""
    if not fused.form.type.is_equal_to(unfused.form.type, all_parameters=True):
        return f"the type is {fused.form.type} fused, and {unfused.form.type} unfused"
    is_exact = fused.backend.name == "cpu"
    a, b = (ak.to_backend(x, "cpu", highlevel=False) for x in (fused, unfused))
    return _difference(a, b, is_exact)


def _difference(a: Any, b: Any, is_exact: bool) -> str | None:
    a, b = (x.project() if x.is_indexed and not x.is_option else x for x in (a, b))
    a, b = (x.to_RegularArray() if x.is_numpy else x for x in (a, b))
    if a.length != b.length:
        return f"there are {a.length} items fused, and {b.length} unfused"
    if a.is_option:
        if not np.array_equal(a.mask_as_bool(True), b.mask_as_bool(True)):
            return "different items are missing"
        return _difference(a.project(), b.project(), is_exact)
    if a.is_list:
        a, b = (x.to_ListOffsetArray64(True) for x in (a, b))
        if not np.array_equal(a.offsets.data, b.offsets.data):
            return "lists differ in length"
        return _difference(a.content[: a.offsets[-1]], b.content[: b.offsets[-1]], is_exact)
    if a.is_record:
        differences = (_difference(a.content(k), b.content(k), is_exact) for k in a.fields)
        return next(filter(None, differences), None)
    if a.is_numpy:
        return _different_numbers(np.asarray(a.data), np.asarray(b.data), is_exact)
    return None if repr(a.to_list()) == repr(b.to_list()) else "the items differ"


def _different_numbers(a: Any, b: Any, is_exact: bool) -> str | None:
    differs = (a != b) & ((a == a) | (b == b))
    if a.dtype.kind == "f" and is_exact:
        differs |= (a == 0) & (np.signbit(a) != np.signbit(b))
    elif a.dtype.kind == "f":
        with np.errstate(all="ignore"):
            differs &= ~(abs(a - b) <= _DEVICE_ULPS * np.spacing(abs(b)))
    if not differs.any():
        return None
    return f"an item is {a[differs][0]!r} fused, and {b[differs][0]!r} unfused"
