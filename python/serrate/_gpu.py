"""Loads the CUDA module, having made sure that it can run: Kokkos would abort the process."""

import importlib
from typing import Any

from serrate import _versions

_WAY_OUT = "The cpu backend works, and serrate.uninstall() gives CUDA back to awkward."


def load(version: str) -> Any:
    """Raises RuntimeError, which says what to do, without a driver and a GPU that suits.

    `version` is that of the host's module.
    """
    try:
        module = importlib.import_module("serrate._cuda")
    except ImportError as error:
        raise RuntimeError(
            f"Serrate cannot load CUDA ({error}). Install NVIDIA's driver, and put the CUDA "
            f"runtime that Serrate was built with on LD_LIBRARY_PATH. {_WAY_OUT}"
        ) from error
    if module.version != version or not module.knows_columns():
        raise RuntimeError(
            f"serrate {version} and serrate-cuda {module.version} were not built together. "
            f"Install both wheels again: pip install --force-reinstall 'serrate[cuda]'. {_WAY_OUT}"
        )
    _require_gpu(module)
    _follow_streams(module)
    return module


def _require_gpu(module: Any) -> None:
    try:
        found = module.gpu_capability()
    except RuntimeError as error:
        raise RuntimeError(
            f"Serrate finds no GPU to use ({error}). See that nvidia-smi lists one with a driver "
            f"for this CUDA, and that CUDA_VISIBLE_DEVICES does not hide it. {_WAY_OUT}"
        ) from error
    if found < (built := module.built_capability()):
        raise RuntimeError(
            f"Serrate was built for compute capability {built / 10} or later, but this GPU has "
            f"{found / 10}. Build it on this machine, or set SERRATE_CUDA_ARCH to suit. {_WAY_OUT}"
        )
    try:
        module.load_code()
    except RuntimeError as error:
        raise RuntimeError(
            f"Serrate's code does not load on this GPU of compute capability {found / 10} "
            f"({error}). Update NVIDIA's driver, or build Serrate on this machine. {_WAY_OUT}"
        ) from error


def _follow_streams(module: Any) -> None:
    from awkward._connect import cuda as connection

    cupy = connection.import_cupy()
    # Before 2.16, awkward's synchronize_cuda() needs an entry for the stream, to hold late errors.
    contexts = connection.cuda_streamptr_to_contexts if _versions.series() < (2, 16) else None
    borrowed = getattr(cupy.cuda, "ExternalStream", ())

    def current_stream() -> tuple[int, object]:
        """Its handle, and the object that keeps it open, if one does."""
        stream = cupy.cuda.get_current_stream()
        if contexts is not None and stream.ptr not in contexts:
            contexts[stream.ptr] = (cupy.array(connection.NO_ERROR), [])
        return stream.ptr, None if isinstance(stream, borrowed) else stream

    module.follow_streams(current_stream)
