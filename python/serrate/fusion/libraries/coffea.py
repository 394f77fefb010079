"""Coffea's cross-references, such as `muons.matched_jet`."""

import sys
from collections.abc import Callable
from typing import Any

import awkward as ak

from serrate._changes import Changes, routed
from serrate.fusion import recorder
from serrate.fusion.active import current, unfused
from serrate.fusion.nodes import kind_of_array
from serrate.fusion.overloads import Framing

MODULE = "coffea.nanoevents.methods.base"


def _at_global_index(original: Callable[..., Any], collection: Any, index: Any) -> Any:
    """The index counts the items of all events, and is negative where there is no match."""
    scope = current()
    if scope is None or not isinstance(index, ak.Array) or not isinstance(collection, ak.Array):
        return original(collection, index)
    if kind_of_array(index).shape.leaf.tag != "numbers":
        return original(collection, index)
    context = {"behavior": collection.behavior, "attrs": collection.attrs}
    items, places = unfused(collection._content), ak.flatten(index, axis=None)
    matches = ak.Array(items, **context)[places.mask[places >= 0]]
    frame = ak.zeros_like(index, **context)
    return recorder.record(scope, (Framing,), (frame, matches))


def put_in(changes: Changes) -> None:
    method = sys.modules[MODULE].NanoCollection._apply_global_index
    if hasattr(method, "_impl"):  # That is the variant for arrays that are not dask-awkward's.
        changes.wrap(method, "_impl", lambda call: routed(call, _at_global_index))
