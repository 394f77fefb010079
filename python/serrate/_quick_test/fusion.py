"""Compares a short analysis within a scope with the same outside one."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import awkward as ak
import numpy as np

from serrate.fusion import checking
from serrate.fusion.active import unfused
from serrate.fusion.nodes import pending_node


def _analysis(events: Any) -> list[Any]:
    """It has each fused function, and each sort of slice."""
    jets, flat = events.jets, events["weight"]
    x, hard = jets.x, jets[jets.x > 1]
    pairs = ak.combinations(hard, 2, fields=["a", "b"])
    crossed = ak.cartesian([x, hard.x], nested=True)
    lead, padded = ak.firsts(hard), ak.pad_none(x, 2, clip=True)
    named = ak.with_name(ak.with_field(jets, x * flat, "y"), "Jet")
    reducers = ak.sum, ak.prod, ak.min, ak.max, ak.argmin, ak.argmax, ak.mean
    return [
        *(reduce(x, axis=-1) for reduce in (*reducers, ak.any, ak.all, ak.count, ak.count_nonzero)),
        *(f(x) for f in (ak.sort, ak.argsort, ak.num, ak.local_index, ak.flatten, ak.ravel)),
        *(f(x) for f in (ak.zeros_like, ak.ones_like, ak.nan_to_num, ak.to_packed, np.sqrt)),
        *(f(lead.x) for f in (ak.is_none, ak.drop_none, ak.singletons)),
        *ak.unzip(crossed),
        *ak.broadcast_arrays(x, flat),
        pairs.a.x + pairs.b.n,
        jets[ak.argmax(x, axis=1, keepdims=True)],
        events[ak.num(hard) > 0].jets[:, 0],
        x[:, 1:],
        flat[:, None],
        x.mask[x > 2],
        ak.fill_none(padded, 0),
        ak.where(x > 2, x, flat),
        ak.isclose(x, 2.5),
        ak.full_like(x, 3),
        ak.values_astype(x, np.int8),
        ak.zip({"x": x, "w": flat}),
        ak.with_parameter(named, "unit", "m"),
        ak.concatenate([x, hard.n], axis=1),
        ak.unflatten(ak.flatten(x), ak.num(x)),
        ak.argcombinations(x, 2),
        ak.argcartesian([x, x]),
    ]


def fusion_fault(scope: Callable[[], AbstractContextManager[None]]) -> str | None:
    lists = [[2.5, 0.5, 4.0], [], [1.0], [3.0, 3.5]]
    rows = [{"jets": [{"x": x, "n": int(x)} for x in xs], "weight": len(xs)} for xs in lists]
    try:
        events = ak.Array(rows)
        with scope():
            fused = _analysis(events)
            if not any(map(pending_node, fused)):
                return "nothing is recorded"
            pairs = zip(fused, unfused(_analysis, events), strict=True)
        return next(filter(None, (checking.difference(a.layout, b.layout) for a, b in pairs)), None)
    except Exception as error:
        return repr(error)
