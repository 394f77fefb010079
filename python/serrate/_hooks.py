"""Every private part of awkward that Serrate replaces."""

import importlib.metadata
import threading
from collections.abc import Callable

import awkward

from serrate import _extension

AWKWARD_SERIES = "2.15"
AWKWARD_CPP = "59"

_lock = threading.Lock()
_originals: dict[tuple[type, str], object] = {}


def install() -> bool:
    """Returns whether that changed anything."""
    with _lock:
        if _originals:
            return False
        _check_versions()
        for (owner, name), replacement in _replacements().items():
            _originals[owner, name] = vars(owner)[name]
            setattr(owner, name, replacement)
        _drop_cached_kernels()
        return True


def uninstall() -> None:
    with _lock:
        for (owner, name), original in _originals.items():
            setattr(owner, name, original)
        _drop_cached_kernels()
        _originals.clear()


def _check_versions() -> None:
    found, found_cpp = awkward.__version__, importlib.metadata.version("awkward-cpp")
    if not found.startswith(f"{AWKWARD_SERIES}.") or found_cpp != AWKWARD_CPP:
        raise RuntimeError(
            f"Serrate supports awkward {AWKWARD_SERIES} with awkward-cpp {AWKWARD_CPP}, "
            f"but this is awkward {found} with awkward-cpp {found_cpp}"
        )


def _replacements() -> dict[tuple[type, str], object]:
    # Other versions of awkward may lack these names, and must get as far as the check above.
    from awkward._backends.cupy import CupyBackend
    from awkward._backends.numpy import NumpyBackend

    from serrate import _kernels, _tables

    def host_kernel(_backend: object, key: _kernels.Key) -> Callable[..., _kernels.Outcome]:
        return _kernels.for_awkward(_extension.host, key)

    def cuda_kernel(_backend: object, key: _kernels.Key) -> Callable[..., _kernels.Outcome]:
        return _kernels.for_awkward(_extension.cuda(), key)

    replacements: dict[tuple[type, str], object] = {
        (NumpyBackend, "_new_kernel"): host_kernel,
        (awkward.index.Index, "ptr"): property(_tables.note_address),
    }
    if _extension.has_cuda():
        replacements[CupyBackend, "_new_kernel"] = cuda_kernel
    return replacements


def _drop_cached_kernels() -> None:
    for owner, name in _originals:
        # A backend's instance() would make one, and the CUDA backend's would import CuPy.
        backend = vars(owner).get("_instance")
        if name == "_new_kernel" and backend is not None:
            backend._kernels = {}
