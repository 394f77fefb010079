"""Every private part of awkward that Serrate replaces."""

import dataclasses
import functools
import hashlib
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any, Protocol

from serrate import _extension, _kernels, _shortcuts, _tables

Function = Callable[..., Any]


class Checker(Protocol):
    def kernel(self, key: _kernels.Key, ours: Function) -> Function: ...

    def shortcut(self, ours: Function, original: Function) -> Function: ...


@dataclasses.dataclass(frozen=True)
class Setup:
    foreign_kernels: frozenset[_kernels.Key]
    checker: Checker | None


@dataclasses.dataclass(frozen=True)
class Hook:
    """Parts of awkward are named as "index:Index.ptr" is, for `awkward.index.Index.ptr`."""

    target: str
    replace: Callable[[Any, Setup], object]
    """Makes the replacement, given the original."""
    digest: str
    """Of the sources, in the release that the hook was written for."""
    sources: tuple[str, ...] = ()
    """The functions whose behaviour it relies on, if they are not just the target."""
    cuda_only: bool = False

    @property
    def name(self) -> str:
        return self.target.partition(":")[2]

    def place(self) -> tuple[object, str]:
        """The class or module that has the target, and its name there."""
        module, _, path = self.target.partition(":")
        owner, _, name = path.rpartition(".")
        return _resolve(f"{module}:{owner}"), name

    def found_digest(self) -> str | None:
        """That of the installed awkward, or None if it lacks a part."""
        try:
            _resolve(self.target)
            parts = [_resolve(source) for source in self.sources or [self.target]]
            text = "".join(inspect.getsource(getattr(part, "fget", part)) for part in parts)
        except (AttributeError, ImportError, OSError, TypeError):
            return None
        return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:12]


def _resolve(part: str) -> Any:
    return pkgutil.resolve_name(f"awkward.{part}")


def _kernels_of(module: Callable[[], _extension.Extension]) -> Callable[[Any, Setup], object]:
    def replace(original: Function, setup: Setup) -> Function:
        def __getitem__(backend: object, key: _kernels.Key) -> Any:
            kernels = vars(backend).setdefault("_kernels", {})  # Awkward's cache, from 2.15 on.
            if (kernel := kernels.get(key)) is not None:
                return kernel
            if key in setup.foreign_kernels:
                return original(backend, key)
            kernel = _kernels.bare(module(), key)
            if setup.checker:
                kernel = setup.checker.kernel(key, kernel)
            return kernels.setdefault(key, _kernels.for_awkward(key, kernel))

        return __getitem__

    return replace


def drop_cached_kernels(owner: object) -> None:
    """Must follow a change to a class or module, in case it is that of a backend."""
    # A backend's instance() would make one, and the CUDA backend's would import CuPy.
    backend = vars(owner).get("_instance")
    if hasattr(backend, "_kernels"):
        vars(backend)["_kernels"] = {}


def _trying(shortcut: Function) -> Callable[[Any, Setup], object]:
    def replace(original: Function, setup: Setup) -> Function:
        attempt = setup.checker.shortcut(shortcut, original) if setup.checker else shortcut

        @functools.wraps(original)
        def method(*arguments: object, **keywords: object) -> object:
            result = attempt(*arguments, **keywords)
            return original(*arguments, **keywords) if result is None else result

        return method

    return replace


_ERRORS = (
    "_backends.backend:Backend.format_kernel_error",
    "_backends.backend:Backend.maybe_kernel_error",
)
_MASKING = "_slicing:_normalise_item_bool_to_int"

HOST_KERNELS = Hook(
    "_backends.numpy:NumpyBackend.__getitem__",
    _kernels_of(lambda: _extension.host),
    "0b1c1eb57c56",
    _ERRORS,
)
CUDA_KERNELS = Hook(
    "_backends.cupy:CupyBackend.__getitem__",
    _kernels_of(lambda: _extension.cuda()),
    "0b1c1eb57c56",
    _ERRORS,
    cuda_only=True,
)
ADDRESSES = Hook("index:Index.ptr", lambda *_: property(_tables.note_address), "d001d0686095")

HOOKS = (
    HOST_KERNELS,
    CUDA_KERNELS,
    ADDRESSES,
    Hook("index:Index.__getitem__", _trying(_shortcuts.index_items), "e20430c16bb0"),
    Hook("contents:NumpyArray._carry", _trying(_shortcuts.carry_numbers), "8a3e71149214"),
    Hook(
        "contents:RecordArray._carry",
        _trying(_shortcuts.carry_records),
        "5c735867b7b3",
        ("contents:RecordArray._carry", "contents:Content._getitem"),
    ),
    Hook("contents:IndexedArray.project", _trying(_shortcuts.project), "88fe2eeb6489"),
    Hook(
        "contents:ListOffsetArray._getitem",
        _trying(_shortcuts.mask_lists),
        "30e598d260b4",
        ("contents:ListOffsetArray._getitem", _MASKING, "contents:ListArray._getitem_next_jagged"),
    ),
    Hook("_nplikes.numpy:Numpy.array_equal", _trying(_shortcuts.array_equal), "c98761259786"),
    Hook("_nplikes.numpy:Numpy.nonzero", _trying(_shortcuts.nonzero), "3538726dd4c5"),
    Hook("_nplikes.numpy:Numpy.repeat", _trying(_shortcuts.repeat), "a0f79fa2b403"),
    Hook("_nplikes.numpy:Numpy.where", _trying(_shortcuts.where), "9b7fafaee6ef"),
    *(
        dataclasses.replace(hook, cuda_only=True)
        for hook in (
            Hook("_nplikes.cupy:Cupy.array_equal", _trying(_shortcuts.array_equal), "e4e628c6e42a"),
            Hook(
                "_nplikes.cupy:Cupy.count_nonzero",
                _trying(_shortcuts.count_nonzero),
                "885618ed092e",
            ),
            Hook("_nplikes.cupy:Cupy.nonzero", _trying(_shortcuts.nonzero), "3538726dd4c5"),
            Hook("_nplikes.cupy:Cupy.repeat", _trying(_shortcuts.repeat), "72f63043fad5"),
            Hook("_nplikes.cupy:Cupy.where", _trying(_shortcuts.where), "9b7fafaee6ef"),
            # That module asks `isinstance(nplike, Cupy)` only to do without the kernel for jagged
            # masks, and nothing is an instance of an empty tuple.
            Hook("_slicing:Cupy", lambda *_: (), "298b5946bab4", (_MASKING,)),
        )
    ),
)
