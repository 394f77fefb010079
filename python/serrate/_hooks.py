"""Every private part of awkward that Serrate replaces, but for those that it repairs."""

import contextlib
import dataclasses
import functools
import hashlib
import inspect
from collections.abc import Callable
from typing import Any

from serrate import (
    _check,
    _cuda_routes,
    _extension,
    _kernels,
    _parts,
    _shortcuts,
    _string_groups,
    _upstream,
    _versions,
    _whole_operations,
)
from serrate._changes import routed

Function = Callable[..., Any]


@dataclasses.dataclass
class Setup:
    foreign_kernels: frozenset[_kernels.Key]
    """Those that stay awkward's."""
    passes_offsets: bool
    """How awkward groups the strings to sort: see `_string_groups`."""
    checker: _check.Checker | None
    is_over: bool = False

    def end(self) -> None:
        """Takes Serrate's kernels out of awkward's caches."""
        self.is_over = True
        self.drop_cached_kernels()

    def drop_cached_kernels(self) -> None:
        for backend in _backend_classes():
            # A backend's instance() would make one, and the CUDA backend's would import CuPy.
            if (instance := vars(backend).get("_instance")) is not None:
                instance._kernels = {}


@functools.cache
def _backend_classes() -> list[object]:
    classes = []
    for hook in HOST_KERNELS, CUDA_KERNELS:
        with contextlib.suppress(AttributeError, ImportError):
            classes.append(hook.place()[0])
    return classes


@dataclasses.dataclass(frozen=True)
class Hook:
    """Parts of awkward are named as in `_parts`."""

    target: str
    replace: Callable[[Setup, Any], object]
    """Makes the replacement, given the original."""
    digests: str
    """Of the sources, in the releases that the hook was written for, with spaces between."""
    sources: tuple[str, ...] = ()
    """The functions whose behaviour it relies on, if they are not just the target."""
    since: tuple[int, ...] = ()
    """The first series of awkward that needs it."""

    @property
    def name(self) -> str:
        return self.target.partition(":")[2]

    def place(self) -> tuple[object, str]:
        return _parts.place(self.target)

    def found_digest(self) -> str | None:
        """That of the installed awkward, or None if it lacks a part."""
        try:
            _parts.resolve(self.target)
            parts = map(_parts.resolve, self.sources or [self.target])
            text = "".join(map(inspect.getsource, parts))
        except (AttributeError, ImportError, OSError, TypeError):
            return None
        return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:12]


def _kernels_of(module: Callable[[], _extension.Extension]) -> Callable[[Setup, Any], object]:
    def replace(setup: Setup, original: Function) -> Function:
        ours: set[Function] = set()

        def __getitem__(backend: object, key: _kernels.Key) -> Any:
            # Awkward's cache holds its own kernels too: a lookup in another thread may add one.
            cache = vars(backend).setdefault("_kernels", {})
            if (kernel := cache.get(key)) in ours:
                return kernel
            if key in setup.foreign_kernels or key[0] not in _kernels.names():
                return original(backend, key)
            kernel = _make_kernel(module(), key, setup)
            if not setup.is_over:  # So this is a cache that the end will drop.
                ours.add(kernel)
                cache[key] = kernel
            return kernel

        return __getitem__

    return replace


def _make_kernel(module: _extension.Extension, key: _kernels.Key, setup: Setup) -> Function:
    has_group_offsets = setup.passes_offsets and key[0] == _string_groups.KERNEL
    if has_group_offsets:
        key = _string_groups.key_with_parents(key)
    kernel = _kernels.bare(module, key)
    if setup.checker:
        kernel = setup.checker.kernel(key, kernel, _upstream.kernel(key, setup.passes_offsets))
    if has_group_offsets:
        kernel = _string_groups.taking_offsets(kernel)
    return _kernels.for_awkward(key, kernel)


def _trying(shortcut: Function) -> Callable[[Setup, Any], object]:
    def replace(setup: Setup, original: Function) -> Function:
        attempt = setup.checker.shortcut(shortcut, original) if setup.checker else shortcut

        @functools.wraps(original)
        def method(*arguments: object, **keywords: object) -> object:
            result = attempt(*arguments, **keywords)
            return original(*arguments, **keywords) if result is None else result

        return method

    return replace


def _around(route: Function) -> Callable[[Setup, Any], object]:
    """No checker compares these: the original may need cuda.compute."""
    return lambda _, original: routed(original, route)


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
)

_FOR_CPU_TOO = (
    HOST_KERNELS,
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
    Hook("operations:ak_concatenate._impl", _trying(_whole_operations.concatenate), "3a0e2b4daacc"),
    Hook(
        "operations:ak_cartesian._impl",
        _trying(_whole_operations.cartesian),
        "99526e0a0a10 1f91ed671bd2",
    ),
    Hook("operations:ak_firsts._impl", _trying(_whole_operations.firsts), "53ae5e01c9ce"),
    Hook("operations:ak_to_numpy._impl", _trying(_whole_operations.to_numpy), "6cf6eb8c2186"),
    Hook("_connect.numpy:array_ufunc", _trying(_whole_operations.ufunc), "c6beeab5cae5"),
    Hook("_nplikes.numpy:Numpy.array_equal", _trying(_shortcuts.array_equal), "c98761259786"),
    Hook("_nplikes.numpy:Numpy.nonzero", _trying(_shortcuts.nonzero), "3538726dd4c5"),
    Hook("_nplikes.numpy:Numpy.repeat", _trying(_shortcuts.repeat), "a0f79fa2b403"),
    Hook("_nplikes.numpy:Numpy.where", _trying(_shortcuts.where), "9b7fafaee6ef"),
)

_FOR_CUDA = (
    CUDA_KERNELS,
    Hook("_nplikes.cupy:Cupy.array_equal", _trying(_shortcuts.array_equal), "e4e628c6e42a"),
    Hook("_nplikes.cupy:Cupy.count_nonzero", _trying(_shortcuts.count_nonzero), "885618ed092e"),
    Hook("_nplikes.cupy:Cupy.nonzero", _trying(_shortcuts.nonzero), "3538726dd4c5"),
    Hook("_nplikes.cupy:Cupy.repeat", _trying(_shortcuts.repeat), "72f63043fad5"),
    Hook("_nplikes.cupy:Cupy.where", _trying(_shortcuts.where), "9b7fafaee6ef"),
    Hook(_MASKING, _trying(_shortcuts.mask_places), "298b5946bab4"),
    Hook(
        "contents:NumpyArray._getitem_next",
        _around(_cuda_routes.slice_numbers),
        "4dcc86ac67d1 bf2845ac10f2",
    ),
    Hook(
        "contents:ListOffsetArray.to_RegularArray",
        _around(_cuda_routes.to_regular),
        "284bc82a55b9",
        since=(2, 16),
    ),
    Hook(
        "_backends.cupy:CupyBackend.validate_carry",
        _around(_cuda_routes.validate_carry),
        "322017bdeeba",
        ("_backends.backend:Backend.validate_carry",),
        since=(2, 16),
    ),
    Hook("_errors:index_error", _around(_cuda_routes.index_error), "5eb07ec1c6ee", since=(2, 16)),
)

HOOKS = _FOR_CPU_TOO + _FOR_CUDA


def wanted() -> tuple[Hook, ...]:
    """Those for this build and this series of awkward."""
    hooks = HOOKS if _extension.has_cuda() else _FOR_CPU_TOO
    return tuple(hook for hook in hooks if hook.since <= _versions.series())
