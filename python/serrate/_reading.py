"""Has uproot decompress with libdeflate, and on several threads."""

import functools
import importlib.util
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from serrate import _extension
from serrate._changes import Changes, routed

MODULE = "uproot"


@functools.lru_cache(maxsize=2)
def _pool(work: str, threads: int, _process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, f"serrate {work}")


def pool_for(work: str) -> ThreadPoolExecutor | None:
    """None if Serrate has one thread. Work that waits for other work must have another name."""
    threads = _extension.host.threads()
    return _pool(work, threads, os.getpid()) if threads > 1 else None


def _inflate(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    compression = sys.modules["uproot.compression"]
    inflater = compression._DecompressZLIB()
    if inflater.library != "zlib" or "library" in vars(compression.ZLIB):  # The user has chosen.
        return original(*arguments, **keywords)
    inflater.library = "deflate"
    return inflater.decompress(*arguments, **keywords)


def _read_baskets(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """The second argument lists the baskets, and the sixth is the executor that inflates them."""
    serial = sys.modules["uproot.source.futures"].TrivialExecutor
    if len(arguments) > 5 and type(arguments[5]) is serial and len(arguments[1]) > 1:
        arguments = (*arguments[:5], pool_for("baskets") or arguments[5], *arguments[6:])
    return original(*arguments, **keywords)


def put_in(changes: Changes) -> None:
    """Writing stays as it is. A release of uproot that lacks one of these parts goes without."""
    inflater = getattr(sys.modules.get("uproot.compression"), "_decompress_ZLIB", None)
    if hasattr(inflater, "library") and importlib.util.find_spec("deflate"):
        changes.wrap(inflater, "decompress", lambda inflate: routed(inflate, _inflate))
    branches = sys.modules.get("uproot.behaviors.TBranch")
    read = getattr(branches, "_ranges_or_baskets_to_arrays", None)
    if read is not None and read.__code__.co_varnames[5:6] == ("decompression_executor",):
        changes.wrap(branches, read.__name__, lambda _: routed(read, _read_baskets))
