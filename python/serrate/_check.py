"""Runs awkward's own code beside Serrate's, and reports where the two differ."""

import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np

from serrate import _corrections, _extension, _kernels, _ledger, _tolerances, _usage

Array = Any
Function = Callable[..., Any]

MARGIN_BYTES = 1 << 16
"""Before it reports some errors, awkward writes past outputs that the bad input made too short."""

ADDED_ERRORS = {
    _kernels.OUTSIDE.encode(),
    b"an output shares memory with another argument",
    b"the result is too large for 32-bit offsets or indices",
}

_LIBRARIES = tuple(f"{Path(file).parent}/" for file in (ak.__file__, __file__))


class Checker:
    """Tells of the first difference in each kernel or hook at once, on stderr, and notes all."""

    def __init__(self, ledger: _ledger.Ledger) -> None:
        self._ledger = ledger
        self._told: set[str] = set()
        self._has_served = False

    def kernel(self, key: _kernels.Key, ours: Function, upstream: Function | None) -> Function:
        def checked(*arguments: Any) -> Any:
            if _usage.is_testing():
                return ours(*arguments)
            outcome, verdict = compare(key, ours, upstream, arguments)
            self.note(key[0], verdict)
            return outcome

        return checked

    def shortcut(self, ours: Function, original: Function) -> Function:
        def checked(*arguments: object, **keywords: object) -> object:
            result = ours(*arguments, **keywords)
            if result is None or _usage.is_testing():
                return result
            if not same(result, original(*arguments, **keywords)):
                self.note(original.__qualname__, "the results differ")
            elif self._has_served or _usage.has_served():
                # To read one offset takes a hook too, which alone is no work of Serrate's.
                self._has_served = True
                self.note(original.__qualname__, _ledger.AGREES)
            return result

        return checked

    def note(self, name: str, verdict: str) -> None:
        if verdict in (_ledger.AGREES, _ledger.EXEMPT):
            self._ledger.write(verdict)
            return
        self._ledger.write(name)
        if name not in self._told:
            self._told.add(name)
            print(f"serrate: {name} differs at {_caller()}: {verdict}", file=sys.stderr, flush=True)


def compare(
    key: _kernels.Key, ours: Function, upstream: Function | None, arguments: Sequence[Any]
) -> tuple[_kernels.Outcome, str]:
    """Runs both kernels. Gives Serrate's outcome, and AGREES, EXEMPT or how the two differ."""
    name, (_, parameters) = key[0], _kernels.signatures()[key]
    is_corrected: Function = _corrections.CORRECTED.get(name, lambda *_: False)
    copies = copy_arguments(parameters, arguments)
    outcome: _kernels.Outcome = ours(*arguments)
    # On such input awkward is wrong, and may crash or never return.
    if upstream is None or outcome.str in ADDED_ERRORS or is_corrected(*copies):
        return outcome, _ledger.EXEMPT
    found, expected = _status(outcome), _status(upstream(*copies))
    if found != expected:
        return outcome, f"Serrate gives {found}, and awkward {expected}"
    if outcome.str is not None:
        return outcome, _ledger.AGREES
    allowed = _tolerances.allowance(name, copies, upstream)
    return outcome, _compare_outputs(parameters, arguments, copies, allowed) or _ledger.AGREES


def same(ours: Any, theirs: Any) -> bool:
    """Whether two arrays, layouts, indices or scalars have the same classes and the same bits."""
    if ours is theirs:
        return True
    if type(ours) is not type(theirs):
        return False
    if isinstance(ours, ak.Array):
        has_same_context = ours.behavior == theirs.behavior and ours.attrs == theirs.attrs
        return has_same_context and same(ours.layout, theirs.layout)
    if isinstance(ours, ak.contents.Content | ak.index.Index):
        left, right = _fields(ours), _fields(theirs)
        return left.keys() == right.keys() and all(same(left[name], right[name]) for name in left)
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if hasattr(ours, "dtype"):
        first, second = _on_host(ours), _on_host(theirs)
        is_alike = (first.dtype, first.shape) == (second.dtype, second.shape)
        return is_alike and first.tobytes() == second.tobytes()
    return bool(ours == theirs)


def _fields(layout: object) -> dict[str, Any]:
    """Without caches, or parameters and metadata that are empty."""
    fields = {name: value for name, value in vars(layout).items() if name.startswith("_")}
    return {
        name: value
        for name, value in fields.items()
        if not (value is None or callable(value) or (isinstance(value, dict) and not value))
    }


def _on_host(value: Any) -> Array:
    if hasattr(value, "materialize"):
        value = value.materialize()
    return value.get() if hasattr(value, "__cuda_array_interface__") else np.asarray(value)


def _as_items(value: Any, dtype: str) -> Array:
    return _on_host(value).ravel().view(dtype)


def copy_arguments(
    parameters: list[_extension.Parameter], arguments: Sequence[Any], margin: int = MARGIN_BYTES
) -> list[Any]:
    """On the host. Outputs are copied too, so that slots which nobody writes are equal."""
    by_identity: dict[tuple[int, str], Array] = {}

    def copy(value: Any, dtype: str) -> Array:
        if (id(value), dtype) not in by_identity:
            items = _as_items(value, dtype)
            room = np.zeros(items.size + margin // items.itemsize, dtype)
            room[: items.size] = items
            by_identity[id(value), dtype] = room[: items.size]
        return by_identity[id(value), dtype]

    copies = []
    for (_, role, dtype), value in zip(parameters, arguments, strict=True):
        if role == "scalar":
            copies.append(_on_host(value).item() if hasattr(value, "dtype") else value)
        elif role.startswith("table"):
            copies.append([copy(row, dtype) for row in value])
        else:
            copies.append(copy(value, dtype))
    return copies


def _status(outcome: Any) -> str:
    if outcome.str is None:
        return "no error"
    return f"{outcome.str.decode()!r} (identity {outcome.id}, attempt {outcome.attempt})"


def _compare_outputs(
    parameters: list[_extension.Parameter],
    arguments: Sequence[Any],
    copies: list[Any],
    allowed: Array | None,
) -> str | None:
    for (name, role, dtype), value, copy in zip(parameters, arguments, copies, strict=True):
        if not role.endswith("out") or name.startswith("unused"):
            continue
        for row, theirs in zip(value, copy, strict=True) if "table" in role else [(value, copy)]:
            ours = _as_items(row, dtype)
            differs = ours.view(f"u{ours.itemsize}") != theirs.view(f"u{ours.itemsize}")
            if ours.dtype.kind == "f":
                differs &= ~(np.isnan(ours) & np.isnan(theirs))
            if allowed is not None:
                with np.errstate(all="ignore"):
                    is_near = (allowed > 0) & (np.abs(ours - theirs) <= allowed)
                differs &= ~(is_near | np.isinf(allowed))
            if differs.any():
                at = differs.argmax()
                return f"{name}[{at}] is {ours[at]} in Serrate, and {theirs[at]} in awkward"
    return None


def _caller() -> str:
    frames = [
        frame for frame in traceback.extract_stack() if not frame.filename.startswith(_LIBRARIES)
    ]
    return f"{frames[-1].filename}:{frames[-1].lineno}" if frames else "an unknown place"
